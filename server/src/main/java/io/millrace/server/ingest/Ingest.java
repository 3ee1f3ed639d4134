package io.millrace.server.ingest;

import io.millrace.runtime.engine.LocalEngine;
import io.millrace.server.application.Application;
import io.millrace.server.application.Applications;
import io.millrace.server.core.Core;
import io.millrace.server.core.Delivery;
import io.millrace.server.core.Faults;
import io.millrace.server.core.HeldClock;
import io.millrace.server.core.Log;
import io.millrace.server.core.Store;
import io.millrace.server.core.Turnstile;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Takes deliveries into the engine in one order, which is that of the store. */
public final class Ingest {
  private static final String RECEIPTS = "server.receipts";

  private final LocalEngine engine;
  private final Applications applications;
  private final Turnstile turnstile;
  private final Store store;
  private final HeldClock clock;
  private final Log log;
  private final Receipts receipts = new Receipts();
  private final Map<String, Dock> docks = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private List<Application> docksAreFor = List.of();

  public Ingest(Core core, Applications applications) {
    this.applications = applications;
    engine = core.engine();
    turnstile = core.turnstile();
    store = core.store();
    clock = core.clock();
    log = core.log();
    store.saved(RECEIPTS).ifPresent(receipts::restore);
    store.keep(RECEIPTS, receipts::save);
  }

  /** Makes again the deliveries that the checkpoint lacks, each at its own time. */
  public void replay() throws IOException {
    store.replay(this::redo);
    turnstile.pass(() -> {
      engine.backstage().resume(clock::hold);
      store.record(clock.instant(), new Delivery.Restart(), clock::release);
    });
  }

  private void redo(Instant time, Delivery delivery) {
    if (delivery instanceof Delivery.Restart) {
      engine.backstage().resume(() -> clock.holdAt(time));
    } else {
      clock.holdAt(time);
      make(delivery, dock(delivery.stream()).prepare(delivery), new Receipt.Tally());
    }
  }

  /** Answers once the delivery is safe. */
  Receipt.Answer take(Delivery delivery) throws IOException {
    Receipt.Answer answer = turnstile.passOrRefuse(() -> takeInTurn(delivery));
    store.sync();
    return answer;
  }

  private Receipt.Answer takeInTurn(Delivery delivery) {
    Receipt.Answer earlier = receipts.find(delivery);
    if (earlier != null) {
      return earlier;
    }
    Dock dock = dock(delivery.stream());
    Receipt.Tally tally = new Receipt.Tally();
    if (delivery instanceof Delivery.Rows) {
      dock.admit(tally);
    }
    Dock.Shipment shipment = dock.prepare(delivery);
    try {
      store.record(clock.hold(), delivery, () -> make(delivery, shipment, tally));
    } finally {
      clock.release();
    }
    return tally.receipt().answer();
  }

  private void make(Delivery delivery, Dock.Shipment shipment, Receipt.Tally tally) {
    try {
      shipment.make(tally);
    } catch (RuntimeException e) {
      log.error(Faults.describe(e));
      tally.failed(Faults.describe(e));
    }
    receipts.add(delivery, tally.receipt());
  }

  @SuppressWarnings("ReferenceEquality") // each change makes a new list
  private Dock dock(String stream) {
    if (docksAreFor != applications.all()) {
      docksAreFor = applications.all();
      docks.clear();
    }
    return docks.computeIfAbsent(stream, name -> new Dock(name, docksAreFor, engine));
  }
}
