package io.millrace.server;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Deployment;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.Query;
import io.millrace.api.StateChange;
import io.millrace.runtime.program.CompiledProgram;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A named program on the server. One thread at a time changes it, and any may look. */
public final class Application {
  private final Engine engine;
  private final Log log;
  private volatile Unit unit;
  private volatile @Nullable Deployment deployment;
  private volatile @Nullable String fault;
  private @Nullable Thread reader;

  Application(Unit unit, Engine engine, Log log) {
    this.unit = unit;
    this.engine = engine;
    this.log = log;
  }

  public String name() {
    return unit.name();
  }

  public Definition definition() {
    return unit.definition();
  }

  public CompiledProgram program() {
    return unit.program();
  }

  /** Empty while it is stopped. */
  public Optional<Deployment> deployment() {
    return Optional.ofNullable(deployment);
  }

  /** None while it is stopped. */
  public List<Query> queries() {
    return deployment().map(Deployment::queries).orElse(List.of());
  }

  /** What keeps its sources from being read, if anything does. */
  public Optional<String> fault() {
    return Optional.ofNullable(fault);
  }

  public boolean isStopped() {
    return deployment == null;
  }

  Unit unit() {
    return unit;
  }

  void deploy(Collection<String> resets) {
    if (deployment == null) {
      deployment = engine.deploy(program(), unit.bindings(resets));
      fault = null;
    }
  }

  List<StateChange> replace(Unit next, Collection<String> resets) {
    stop();
    unit = next;
    deploy(resets);
    return List.of();
  }

  /** Starts to read its sources, if it has any. */
  void read() {
    if (deployment != null
        && reader == null
        && program().streams().stream().anyMatch(stream -> stream.from() != null)) {
      Deployment running = requireNonNull(deployment);
      reader = new Thread(() -> run(running), "millrace-" + name());
      reader.setDaemon(true);
      reader.start();
    }
  }

  private void run(Deployment running) {
    try {
      running.run(Ending.AT_LAST_ROW);
    } catch (RuntimeException e) {
      if (!Thread.currentThread().isInterrupted()) {
        fault = Faults.describe(e);
        log.error("application " + name() + ": " + fault);
      }
    }
  }

  void stopReading() {
    if (reader != null) {
      reader.interrupt();
      try {
        reader.join();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      reader = null;
    }
  }

  void stop() {
    stopReading();
    Deployment stopped = deployment;
    deployment = null;
    if (stopped != null) {
      stopped.close();
    }
  }
}
