package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Bindings;
import io.millrace.api.DeploymentException;
import io.millrace.api.Program;
import io.millrace.runtime.checkpoint.Section;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.Manifest;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.state.StateLimitException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One program of a deployment, from its planning until another takes its place. */
final class Edition {
  final CompiledProgram program;
  final Bindings bindings;
  final Manifest manifest;
  final Network network;
  final Endpoints endpoints;

  private final boolean readsAllInputs;
  private final Services services;
  private final Checkpoints checkpoints;

  /** Changes nothing on the engine. Takes the streams of the program that it is to replace. */
  Edition(
      CompiledProgram program,
      Bindings bindings,
      Catalog catalog,
      Collection<Channel> before,
      Services services,
      Checkpoints checkpoints) {
    this.program = program;
    this.bindings = bindings;
    this.services = services;
    this.checkpoints = checkpoints;
    manifest = program.manifest();
    readsAllInputs = bindings.readsAllInputs();
    checkNames(program, bindings);
    catalog.checkNames(manifest);
    endpoints = new Endpoints(bindings, program, services, checkpoints);
    network = new Network(program, bindings, catalog, before, services);
  }

  private static void checkNames(Program program, Bindings bindings) {
    List<String> queries = program.queries().stream().map(Program.QueryInfo::name).toList();
    List<String> streams = program.streams().stream().map(Program.StreamInfo::name).toList();
    checkNames("parameter", bindings.parameters().keySet(), program.parameters());
    checkNames("stream", bindings.inputs().keySet(), streams);
    checkNames("query", bindings.outputs().keySet(), queries);
    checkNames("query", bindings.queries(), queries);
    checkNames(
        "query or stream",
        bindings.resets(),
        Stream.concat(queries.stream(), streams.stream()).toList());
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

  /** Takes its state and opens its endpoints, or else throws and leaves everything as it was. */
  void prepare(Inheritance inheritance, @Nullable Edition before) {
    inheritance.requireKept();
    if (checkpoints.areTaken()) {
      network.allQueries().forEach(query -> new QueryState(query).requireSavable());
    }
    Endpoints earlier = before == null ? null : before.endpoints;
    boolean opened = false;
    try {
      inheritance.load();
      openSources(inheritance, earlier == null ? List.of() : earlier.inlets);
      boolean isLive =
          isFedByJava() || endpoints.inlets.stream().anyMatch(inlet -> inlet.source.isLive());
      Set<Output> open = earlier == null ? Set.of() : earlier.outputs.keySet();
      endpoints.planSinks(network.queries, isLive, inheritance, open);
      new Handover(open, endpoints.outputs, checkpoints).openSinks();
      opened = true;
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    } catch (StateLimitException e) {
      throw new DeploymentException("the saved state is too large: " + e.getMessage());
    } finally {
      if (!opened) {
        endpoints.closeAllBut(earlier);
      }
    }
  }

  /** An input that no query reads is not opened, unless that holds for all of them. */
  private void openSources(Inheritance inheritance, List<Inlet> before) throws IOException {
    boolean noneIsRead =
        network.inputs.values().stream().allMatch(input -> readersOf(input).isEmpty());
    for (StreamDefinition stream : manifest.inputs()) {
      Channel input = requireNonNull(network.inputs.get(stream.name()));
      if (readsAllInputs || noneIsRead || !readersOf(input).isEmpty()) {
        endpoints.openSource(input, stream, readersOf(input), inheritance, before);
      } else {
        endpoints.leaveUnread(inheritance.sourceOf(input));
      }
    }
  }

  private List<RunningQuery> readersOf(Channel input) {
    return network.allQueries().stream()
        .filter(query -> query.ports.stream().anyMatch(port -> port.channel == input))
        .toList();
  }

  /** Whether a stream that it reads has no source here, so that no run can end it. */
  boolean isFedByJava() {
    return network.inputs.values().stream()
        .anyMatch(input ->
            !input.definition.isTimeless()
                && !endpoints.feeds(input)
                && !readersOf(input).isEmpty());
  }

  /** Gives its place to another, whose queries take over the subscriptions that still fit. */
  void yieldTo(Edition next, Inheritance inheritance) {
    endpoints.outputs.keySet().forEach(Output::leave);
    Map<String, RunningQuery> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    network.queries.forEach(query -> byName.put(query.definition.name(), query));
    for (RunningQuery query : next.network.queries) {
      RunningQuery before = byName.get(inheritance.formerName(query));
      if (before != null && inheritance.keepsReaders(query)) {
        before.passTo(query);
      }
    }
    network.stop();
    endpoints.inlets.stream()
        .filter(inlet -> !next.endpoints.inlets.contains(inlet))
        .forEach(Inlet::disconnect);
    endpoints.outputs.keySet().stream()
        .filter(output -> !next.endpoints.outputs.containsKey(output))
        .filter(output -> output.address.isFile() || !checkpoints.areTaken())
        .forEach(Output::keep);
    endpoints.closeAllBut(next.endpoints);
  }

  /** Readers that have had earlier rows get the corrections, and the others the corrected rows. */
  void start(Inheritance inheritance) {
    endpoints.inlets.forEach(Inlet::connect);
    endpoints.outputs.forEach((output, queries) -> output.follow(queries, inheritance));
    inheritance.correct();
    endpoints
        .outputs
        .keySet()
        .forEach(output -> output.followTheRest(checkpoints.wantsPresentRows()));
    network.start(inheritance::continues);
    inheritance.resume();
    warnOfEndlessWaits();
  }

  private void warnOfEndlessWaits() {
    for (RunningQuery query : network.allQueries()) {
      boolean hasSeveral = query.definition.needsOrder() && query.inflow.timed().size() > 1;
      for (Inlet inlet : endpoints.inlets) {
        Channel input = inlet.channel;
        if ((hasSeveral || query.definition.detectsAbsence())
            && inlet.source.isLive()
            && input.hasEventTime()
            && input.definition.disorder().idleAfter() == 0
            && query.inflow.comesFrom(input::equals)) {

          services
              .reporter()
              .warn(
                  "query %s gives nothing while %s is silent; give %2$s an IDLE AFTER clause"
                      .formatted(query.definition.name(), input.definition.name()));
        }
      }
    }
  }

  /** All its state but that of the streams that users feed, which other deployments may share. */
  List<Section> sections() {
    List<Section> sections = new ArrayList<>();
    if (network.rejectedRows != null) {
      sections.add(StreamState.section(network.rejectedRows));
    }
    for (RunningQuery query : network.allQueries()) {
      if (query.isRunning() || query.fault() != null) {
        sections.add(new QueryState(query).section());
      }
    }
    sections.addAll(endpoints.sections());
    return sections;
  }

  /** Why a checkpoint would lose rows; null if it would not. */
  @Nullable String flaw() {
    for (RunningQuery query : network.allQueries()) {
      if (query.fault() != null) {
        return "query " + query.definition.name() + " has failed";
      }
    }
    for (Output output : endpoints.outputs.keySet()) {
      if (!output.isSound()) {
        return output.request.endpoint() + " has failed";
      }
    }
    return endpoints.inlets.stream()
        .filter(inlet -> inlet.isTorn)
        .findAny()
        .map(inlet -> "the reading of " + inlet.source.name() + " was broken off")
        .orElse(null);
  }

  /** A number that changes whenever its state does, but for the passing of processing time. */
  long activity() {
    long sum = 0;
    for (RunningQuery query : network.allQueries()) {
      sum += query.results.written() + (query.hasFinished() ? 1 : 0);
    }
    for (Inlet inlet : endpoints.inlets) {
      sum += inlet.steps;
    }
    for (Output output : endpoints.outputs.keySet()) {
      sum += output.isCommitted() ? 1 : 0;
    }
    return sum;
  }

  /** With checkpoints an output is left to be resumed. */
  void stop() {
    boolean hasHadRowsFromJava =
        network.inputs.values().stream()
            .anyMatch(input -> !endpoints.feeds(input) && input.ledger.read > 0);
    if (!checkpoints.areTaken() && (endpoints.inlets.isEmpty() || hasHadRowsFromJava)) {
      endpoints.outputs.keySet().forEach(Output::keep);
    }
    network.stop();
    endpoints.inlets.forEach(Inlet::disconnect);
    endpoints.closeAllBut(null);
  }
}
