package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Account;
import io.millrace.api.Bindings;
import io.millrace.api.Deployment;
import io.millrace.api.DeploymentException;
import io.millrace.api.Ending;
import io.millrace.api.Program;
import io.millrace.api.Query;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.Declaration;
import io.millrace.runtime.program.Manifest;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.program.StreamDefinition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A program on an engine: its streams, queries and endpoints. */
final class LocalDeployment implements Deployment {
  private final Manifest manifest;
  private final Catalog catalog;
  private final Services services;
  private final Endpoints endpoints;
  private final Map<String, Channel> channels = new LinkedHashMap<>();
  private final List<RunningQuery> running = new ArrayList<>();
  private boolean hasRun;
  private boolean closed;

  /** Deploys, or else throws and leaves the engine as it was. */
  LocalDeployment(CompiledProgram program, Bindings bindings, Catalog catalog, Services services) {
    this.catalog = catalog;
    this.services = services;
    manifest = program.manifest();
    endpoints = new Endpoints(bindings, program.directory(), services.gate());
    checkNames(program, bindings);
    catalog.checkNames(manifest);
    Map<String, StreamDefinition> declared = new HashMap<>();
    for (StreamDefinition stream : manifest.streams()) {
      Channel existing = catalog.find(stream.name());
      if (existing != null) {
        existing.cellsFor(stream);
      }
      channels.put(stream.name(), existing == null ? new Channel(stream, services) : existing);
      declared.put(stream.name(), stream);
    }
    for (QueryDefinition query : manifest.queries()) {
      if (bindings.queries().isEmpty() || bindings.queries().contains(query.name())) {
        running.add(
            new RunningQuery(
                query,
                program,
                Parameters.bind(query, bindings.parameters()),
                query.inputs().stream().map(channels::get).toList(),
                query.inputs().stream().map(declared::get).toList(),
                services));
      }
    }
    openEndpoints();
    catalog.add(this);
    running.forEach(RunningQuery::start);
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

  /** An input that no query reads is not opened, unless later programs are to read it. */
  private void openEndpoints() {
    boolean opened = false;
    try {
      for (StreamDefinition stream : manifest.streams()) {
        List<RunningQuery> readers =
            running.stream().filter(q -> q.definition.inputs().contains(stream.name())).toList();
        if (!readers.isEmpty() || manifest.queries().isEmpty()) {
          endpoints.openSource(requireNonNull(channels.get(stream.name())), stream, readers);
        }
      }
      endpoints.openSinks(running);
      opened = true;
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    } finally {
      if (!opened) {
        endpoints.close();
      }
    }
  }

  List<RunningQuery> running() {
    return running;
  }

  Collection<Channel> channels() {
    return channels.values();
  }

  List<Declaration> declarations() {
    return manifest.declarations();
  }

  int bareQueries() {
    return (int) declarations().stream().filter(Declaration::isBare).count();
  }

  boolean needsTicks() {
    return running.stream().anyMatch(q -> !q.hasEventTime() && q.definition.hasTimeWindow());
  }

  void commit() {
    endpoints.outputs().forEach(Output::commitIfComplete);
  }

  @Override
  public List<Query> queries() {
    return running.stream().<Query>map(q -> new LocalQuery(q, services.gate(), q::stop)).toList();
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
    Gate gate = services.gate();
    gate.run(
        () -> {
          if (hasRun || closed || gate.isNested()) {
            throw new IllegalStateException("a deployment runs once, and not from a listener");
          }
          hasRun = true;
        });
    new Run(endpoints, running, catalog, services).toEnd(ending);
    return account();
  }

  @Override
  public Account account() {
    return services
        .gate()
        .call(
            () ->
                new Account(
                    channels.values().stream().map(Channel::counts).toList(),
                    running.stream().map(RunningQuery::counts).toList()));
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
      running.forEach(RunningQuery::stop);
      endpoints.close();
      catalog.remove(this);
    }
  }

  private boolean isFedByJava(Channel channel) {
    return !endpoints.sources.containsKey(channel) && channel.counts().read() > 0;
  }
}
