package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Account;
import io.millrace.api.Bindings;
import io.millrace.api.Deployment;
import io.millrace.api.DeploymentException;
import io.millrace.api.Ending;
import io.millrace.api.EngineStatus;
import io.millrace.api.Program;
import io.millrace.api.Progress;
import io.millrace.api.Query;
import io.millrace.api.StateChange;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.Declaration;
import io.millrace.runtime.program.Manifest;
import io.millrace.runtime.program.StreamDefinition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A program on an engine: its streams, queries and endpoints. */
final class LocalDeployment implements Deployment {
  private final Manifest manifest;
  private final Catalog catalog;
  private final Services services;
  private final Endpoints endpoints;
  private final Network network;
  private Consumer<Progress> progress = unused -> {};
  private boolean hasRun;
  private boolean closed;

  /** Deploys, or else throws and leaves the engine as it was. */
  LocalDeployment(CompiledProgram program, Bindings bindings, Catalog catalog, Services services) {
    this.catalog = catalog;
    this.services = services;
    manifest = program.manifest();
    endpoints = new Endpoints(bindings, program, services.gate());
    checkNames(program, bindings);
    catalog.checkNames(manifest);
    network = new Network(program, bindings, catalog, services);
    openEndpoints();
    catalog.add(this);
    endpoints.connect();
    network.start();
    warnOfEndlessWaits();
  }

  private static void checkNames(Program program, Bindings bindings) {
    List<String> queries = program.queries().stream().map(Program.QueryInfo::name).toList();
    List<String> streams = program.streams().stream().map(Program.StreamInfo::name).toList();
    checkNames("parameter", bindings.parameters().keySet(), program.parameters());
    checkNames("stream", bindings.inputs().keySet(), streams);
    checkNames("query", bindings.outputs().keySet(), queries);
    checkNames("query", bindings.queries(), queries);
  }

  private static void checkNames(String kind, Set<String> given, Collection<String> known) {
    for (String name : given) {
      if (known.stream().noneMatch(name::equalsIgnoreCase)) {
        throw new DeploymentException(
            "the program has no %s named %s; it has %s"
                .formatted(kind, name, known.isEmpty() ? "none" : String.join(", ", known)));
      }
    }
  }

  /** An input that no query reads is not opened, unless that holds for all of them. */
  private void openEndpoints() {
    boolean opened = false;
    try {
      boolean noneIsRead = channels().stream().allMatch(input -> readersOf(input).isEmpty());
      for (StreamDefinition stream : manifest.inputs()) {
        Channel input = requireNonNull(network.inputs.get(stream.name()));
        if (noneIsRead || !readersOf(input).isEmpty()) {
          endpoints.openSource(input, stream, readersOf(input));
        }
      }
      endpoints.openSinks(running(), services.reporter()::warn);
      opened = true;
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    } finally {
      if (!opened) {
        endpoints.close();
      }
    }
  }

  private List<RunningQuery> readersOf(Channel input) {
    return allQueries().stream()
        .filter(query -> query.ports.stream().anyMatch(port -> port.channel == input))
        .toList();
  }

  private void warnOfEndlessWaits() {
    for (RunningQuery query : allQueries()) {
      boolean hasSeveral = query.definition.needsOrder() && query.timedInputs().size() > 1;
      if (hasSeveral || query.definition.detectsAbsence()) {
        endpoints.sources.forEach(
            (input, source) -> {
              if (source.isLive()
                  && input.hasEventTime()
                  && input.definition.disorder().idleAfter() == 0
                  && query.reads(input::equals)) {
                String warning =
                    "query %s gives nothing while %s is silent; give %2$s an IDLE AFTER clause";
                services
                    .reporter()
                    .warn(warning.formatted(query.definition.name(), input.definition.name()));
              }
            });
      }
    }
  }

  List<RunningQuery> running() {
    return network.queries;
  }

  List<RunningQuery> allQueries() {
    return network.allQueries();
  }

  Collection<Channel> channels() {
    return network.inputs.values();
  }

  List<Channel> privateChannels() {
    return network.privateChannels();
  }

  void endRejectedRows() {
    if (network.rejectedRows != null) {
      services.reporter().rejectedRows.flush();
      network.rejectedRows.end();
    }
  }

  List<Declaration> declarations() {
    return manifest.declarations();
  }

  int bareQueries() {
    return (int) declarations().stream().filter(Declaration::isBare).count();
  }

  boolean needsTicks() {
    return allQueries().stream().anyMatch(q -> !q.hasEventTime() && q.definition.hasTimeWindow())
        || manifest.streams().stream().anyMatch(stream -> stream.disorder().idleAfter() > 0)
        || channels().stream().anyMatch(input -> input.definition.disorder().idleAfter() > 0);
  }

  void commit() {
    endpoints.outputs().forEach(Output::commitIfComplete);
  }

  @Override
  public List<Query> queries() {
    return running().stream().<Query>map(q -> new LocalQuery(q, services.gate(), q::stop)).toList();
  }

  @Override
  public Query query(String name) {
    return queries().stream()
        .filter(query -> query.name().equalsIgnoreCase(name))
        .findAny()
        .orElseThrow(() -> new IllegalArgumentException("no query is named " + name));
  }

  @Override
  public Account run(Ending ending) {
    return run(End.of(ending));
  }

  @Override
  public Account runUntil(Instant time) {
    return run(End.at(time));
  }

  private Account run(End end) {
    Gate gate = services.gate();
    gate.run(
        () -> {
          if (hasRun || closed || gate.isNested()) {
            throw new IllegalStateException("a deployment runs once, and not from a listener");
          }
          hasRun = true;
        });
    new Run(endpoints, running(), catalog, services, progress)
        .toEnd(inputs -> catalog.end(inputs, List.of(this), end));
    return account();
  }

  @Override
  public void onProgress(Consumer<Progress> listener) {
    progress = listener;
  }

  @Override
  public Program compile(String text) {
    throw new UnsupportedOperationException();
  }

  @Override
  public List<StateChange> replace(Program program, Bindings bindings) {
    throw new UnsupportedOperationException();
  }

  @Override
  public List<StateChange> preview(Program program, Bindings bindings) {
    throw new UnsupportedOperationException();
  }

  @Override
  public EngineStatus status() {
    return services
        .gate()
        .call(
            () ->
                new Statuses(services.clock())
                    .of(
                        Stream.concat(channels().stream(), privateChannels().stream()),
                        allQueries().stream()));
  }

  @Override
  public Account account() {
    return services.gate().call(network::account);
  }

  @Override
  public void close() {
    services.gate().run(this::undeploy);
  }

  private void undeploy() {
    if (!closed) {
      closed = true;
      if (endpoints.sources.values().isEmpty() || channels().stream().anyMatch(this::isFedByJava)) {
        endpoints.outputs().forEach(Output::keep);
      }
      network.stop();
      endpoints.disconnect();
      endpoints.close();
      catalog.remove(this);
    }
  }

  private boolean isFedByJava(Channel channel) {
    return !endpoints.sources.containsKey(channel) && channel.ledger.read > 0;
  }
}
