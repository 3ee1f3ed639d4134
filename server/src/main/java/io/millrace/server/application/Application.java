package io.millrace.server.application;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Bindings;
import io.millrace.api.Deployment;
import io.millrace.api.EngineStatus;
import io.millrace.api.Query;
import io.millrace.api.QueryStatus;
import io.millrace.api.StateChange;
import io.millrace.runtime.engine.LocalEngine;
import io.millrace.runtime.engine.Pause;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.server.core.Core;
import io.millrace.server.core.Faults;
import io.millrace.server.core.Log;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A named program on the server. One thread at a time changes it, and any may look. */
public final class Application {
  private final LocalEngine engine;
  private final Log log;
  private final Deployment deployment;
  private volatile Unit unit;

  /** Null unless it is stopped. */
  private volatile @Nullable Pause pause;

  private volatile @Nullable String sourceFault;
  private @Nullable Pump pump;

  /** Whether its sources have been given to a pump since it was last deployed. */
  private boolean isPumped;

  /** Deploys it, with whatever state the checkpoint has for it. */
  Application(Unit unit, Collection<String> resets, @Nullable Pause pause, Core core) {
    this.unit = unit;
    this.pause = pause;
    engine = core.engine();
    log = core.log();
    Bindings bindings = unit.bindings(resets);
    deployment =
        pause == null
            ? engine.deploy(unit.program(), bindings)
            : engine.backstage().deployPaused(unit.program(), bindings, pause);
  }

  public String name() {
    return unit.name();
  }

  Definition definition() {
    return unit.definition();
  }

  public CompiledProgram program() {
    return unit.program();
  }

  /** Has its counters and its state while it is stopped, too. */
  public EngineStatus status() {
    return deployment.status();
  }

  /** None while it is stopped. */
  public List<Query> queries() {
    return isStopped() ? List.of() : deployment.queries();
  }

  /** What has stopped its sources, or one of its queries. */
  Optional<String> fault() {
    return Optional.ofNullable(sourceFault).or(this::queryFault);
  }

  Optional<String> queryFault() {
    return deployment.queries().stream()
        .filter(query -> query.waitsFor().isEmpty())
        .map(Query::status)
        .map(QueryStatus::failure)
        .filter(Objects::nonNull)
        .findFirst();
  }

  public boolean isStopped() {
    return pause != null;
  }

  public Unit unit() {
    return unit;
  }

  Roster.Entry entry() {
    Pause stopped = pause;
    return new Roster.Entry(definition(), stopped == null ? null : stopped.rowsSeen());
  }

  List<StateChange> preview(Unit next, Collection<String> resets) {
    return deployment.preview(next.program(), next.bindings(resets));
  }

  /** Comes before any change, and outside it, since a source that ends takes a checkpoint. */
  void holdSources() {
    if (pump != null) {
      pump.hold();
    }
  }

  /** It runs afterwards, though it was stopped or had failed. */
  List<StateChange> replace(Unit next, Collection<String> resets) {
    List<StateChange> changes = deployment.replace(next.program(), next.bindings(resets));
    unit = next;
    pause = null;
    sourceFault = null;
    isPumped = false;
    return changes;
  }

  void stop() {
    if (pause == null) {
      pause = engine.backstage().pause(deployment);
    }
  }

  /** Lets its sources be read, unless it is stopped. Returns once its tables are loaded. */
  void readSources() {
    if (isStopped()) {
      return;
    }
    boolean isReading = pump != null && pump.release();
    if (!isPumped && program().streams().stream().anyMatch(stream -> stream.from() != null)) {
      isPumped = true;
      pump = isReading ? requireNonNull(pump) : new Pump(name(), deployment, this::failed);
      pump.runUntil(() -> engine.backstage().hasLoadedTables(deployment));
      if (!engine.backstage().hasLoadedTables(deployment)) {
        holdSources();
        stop();
      }
    }
  }

  private void failed(RuntimeException cause) {
    sourceFault = Faults.describe(cause);
    log.error("application " + name() + ": " + sourceFault);
  }

  void closeSources() {
    if (pump != null) {
      pump.stop();
    }
  }

  void undeploy() {
    deployment.close();
  }
}
