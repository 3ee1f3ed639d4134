package io.millrace.runtime.engine;

import io.millrace.api.Bindings;
import io.millrace.api.Deployment;
import io.millrace.api.Program;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** What the server and the command need of an engine, beyond its public API. */
public final class Backstage {
  private final LocalEngine engine;
  private final Gate gate;

  Backstage(LocalEngine engine) {
    this.engine = engine;
    gate = engine.services.gate();
  }

  /** Leaves the queries of each run to a cluster, and keeps only their endpoints here. */
  public void delegateTo(Cluster elsewhere) {
    engine.cluster = elsewhere;
  }

  /** An input of whole texts, for a stream that exists. */
  public BulkInput bulkInput(String stream) {
    return new BulkInput(engine.channel(stream), engine.services);
  }

  /**
   * Runs work that sets the clock forward over a time when the engine was down, and so no producer
   * silent.
   */
  public void resume(Runnable setClock) {
    gate.run(() -> {
      setClock.run();
      engine.catalog.allChannels().stream()
          .filter(Channel::hasEventTime)
          .forEach(channel -> channel.timeline().excuseSilence());
    });
  }

  /** Pauses a deployment, whose run must be between two batches and stay there. */
  public Pause pause(Deployment deployment) {
    LocalDeployment local = (LocalDeployment) deployment;
    return gate.call(() -> {
      Pause pause = Pause.of(local.edition());
      local.pause(pause);
      return pause;
    });
  }

  /** Deploys a program that was paused when its checkpoint was taken. */
  public Deployment deployPaused(Program program, Bindings bindings, Pause pause) {
    return gate.call(() -> {
      LocalDeployment deployment = engine.deploy(program, bindings);
      deployment.pause(pause);
      return deployment;
    });
  }

  /** Whether its run has read those of its tables that have a source. */
  public boolean hasLoadedTables(Deployment deployment) {
    return gate.call(() ->
        ((LocalDeployment) deployment)
            .edition().endpoints.inlets.stream()
                .allMatch(inlet -> !inlet.channel.definition.isTimeless() || inlet.isDone()));
  }

  /** The names of its queries that do not run as shards, by the reason. */
  public Map<String, List<String>> queriesOnOneThread(Deployment deployment) {
    Map<String, List<String>> names = new LinkedHashMap<>();
    for (RunningQuery query : ((LocalDeployment) deployment).running()) {
      if (query.whyOnOneThread != null) {
        names
            .computeIfAbsent(query.whyOnOneThread, _ -> new ArrayList<>())
            .add(query.definition.name());
      }
    }
    return names;
  }

  /** Takes readings at one moment; none if a sink or other work holds the engine for that long. */
  public <T> Optional<T> readWithin(Duration patience, Supplier<T> readings)
      throws InterruptedException {
    return gate.within(patience, readings);
  }
}
