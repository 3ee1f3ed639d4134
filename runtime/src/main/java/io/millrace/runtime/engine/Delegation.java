package io.millrace.runtime.engine;

import io.millrace.api.Account;
import io.millrace.api.Bindings;
import io.millrace.api.DeploymentException;
import io.millrace.api.Ending;
import io.millrace.api.Rejection;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.spi.Source;
import io.millrace.spi.SourceRequest;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/** A deployment that has opened its endpoints, and leaves its queries to a {@link Cluster}. */
public final class Delegation {
  /** A source that is open, and has given no row. */
  public record OpenSource(SourceRequest request, Source source) {}

  private final LocalEngine engine;
  private final LocalDeployment deployment;
  private final End end;

  Delegation(LocalEngine engine, LocalDeployment deployment, End end) {
    this.engine = engine;
    this.deployment = deployment;
    this.end = end;
  }

  Account runOn(Cluster cluster) {
    if (engine.checkpoints.areTaken()) {
      throw new DeploymentException("a cluster keeps its own checkpoints; leave out --state");
    }
    Collection<Output> outputs = deployment.edition().endpoints.outputs.keySet();
    try {
      Account account = cluster.run(this);
      engine.services.gate().run(() -> deployment.running().forEach(RunningQuery::finishElsewhere));
      engine.checkpoints.commit(outputs);
      return account;
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new UncheckedIOException(new InterruptedIOException("the run was interrupted"));
    }
  }

  public CompiledProgram program() {
    return deployment.edition().program;
  }

  public Bindings bindings() {
    return deployment.edition().bindings;
  }

  public Ending ending() {
    return end.how();
  }

  /** A time that the clock reaches even if no row does. */
  public long until() {
    return end.until();
  }

  public List<OpenSource> sources() {
    return deployment.edition().endpoints.inlets.stream()
        .map(inlet -> new OpenSource(inlet.request, inlet.source))
        .toList();
  }

  /** Takes steps that give results, rejections and warnings; then flushes the outputs. */
  public void deliver(List<Consumer<Delegation>> steps) {
    Gate gate = engine.services.gate();
    gate.run(() -> {
      for (int i = 0; i < steps.size() && !gate.isAborting(); i++) {
        steps.get(i).accept(this);
      }
    });
  }

  /** Takes a query's results, within {@link #deliver}. */
  public Stage.Outlet results(String query) {
    return deployment.running(query).results;
  }

  /** Within {@link #deliver}. The queries of {@code rejected_rows} have had it already. */
  public void reject(Rejection rejection) {
    engine.services.reporter().reject(rejection, true);
  }

  /** Within {@link #deliver}. */
  public void warn(String message) {
    engine.services.reporter().warn(message);
  }
}
