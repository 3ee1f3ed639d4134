package io.millrace.server;

import io.millrace.runtime.engine.LocalEngine;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Takes deliveries into the engine, in one order. */
final class Ingest {
  private final LocalEngine engine;
  private final Applications applications;
  private final Turnstile turnstile;
  private final Log log;
  private final Map<String, Inlet> inlets = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private List<Application> inletsAreFor = List.of();

  Ingest(LocalEngine engine, Applications applications, Turnstile turnstile, Log log) {
    this.engine = engine;
    this.applications = applications;
    this.turnstile = turnstile;
    this.log = log;
  }

  /** Throws only if nothing was taken. */
  Receipt take(Delivery delivery) {
    return turnstile.passOrRefuse(
        () -> {
          Inlet inlet = inlet(delivery.stream());
          Receipt.Tally tally = new Receipt.Tally();
          if (delivery instanceof Delivery.Rows) {
            inlet.admit(tally);
          }
          return make(inlet.prepare(delivery), tally);
        });
  }

  private Receipt make(Inlet.Shipment shipment, Receipt.Tally tally) {
    try {
      shipment.make(tally);
      return tally.receipt(null);
    } catch (RuntimeException e) {
      log.error(Faults.describe(e));
      return tally.receipt(Faults.describe(e));
    }
  }

  @SuppressWarnings("ReferenceEquality") // each change makes a new list
  private Inlet inlet(String stream) {
    if (inletsAreFor != applications.all()) {
      inletsAreFor = applications.all();
      inlets.clear();
    }
    return inlets.computeIfAbsent(stream, name -> new Inlet(name, inletsAreFor, engine));
  }
}
