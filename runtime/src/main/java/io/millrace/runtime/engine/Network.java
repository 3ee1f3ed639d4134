package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Account;
import io.millrace.api.Bindings;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.Derivation;
import io.millrace.runtime.program.Manifest;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.program.StreamDefinition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The streams and queries of one deployment, wired together. Streams that the engine feeds are
 * private to it, and exist only if a query that was started reads them.
 */
final class Network {
  /** The streams that users feed, which the engine knows by name. */
  final Map<String, Channel> inputs = new LinkedHashMap<>();

  final List<Feeder> feeders = new ArrayList<>();

  /** The queries that users see. */
  final List<RunningQuery> queries = new ArrayList<>();

  final @Nullable Channel rejectedRows;

  private final CompiledProgram program;
  private final Bindings bindings;
  private final Services services;
  private final Map<String, Channel> channels = new HashMap<>();
  private final Map<String, StreamDefinition> declared = new HashMap<>();
  private final Set<Channel> existing = new HashSet<>();

  /** The parameters of the hidden queries, on which the state of their readers depends. */
  private final Map<String, Object> values = new HashMap<>();

  /** Changes nothing on the engine. Goes on with those earlier streams that it declares alike. */
  Network(
      CompiledProgram program,
      Bindings bindings,
      Catalog catalog,
      Collection<Channel> earlier,
      Services services) {
    this.program = program;
    this.bindings = bindings;
    this.services = services;
    Manifest manifest = program.manifest();
    manifest.streams().forEach(stream -> declared.put(stream.name(), stream));
    manifest
        .inputs()
        .forEach(stream -> inputs.put(stream.name(), inputOf(stream, catalog, earlier)));
    channels.putAll(inputs);

    List<QueryDefinition> started =
        manifest.queries().stream()
            .filter(q -> bindings.queries().isEmpty() || bindings.queries().contains(q.name()))
            .toList();
    Set<String> read = started.stream().flatMap(manifest::upstreamOf).collect(Collectors.toSet());
    StreamDefinition rejections = StreamDefinition.REJECTED_ROWS;
    boolean readsRejections =
        read.contains(rejections.name()) && rejections.equals(declared.get(rejections.name()));
    rejectedRows = readsRejections ? privateChannel(rejections.name()) : null;
    for (Derivation derivation : manifest.derivations()) {
      if (derivation.kind() != Derivation.Kind.TIME && read.contains(derivation.stream())) {
        RunningQuery query = newQuery(derivation.query());
        values.putAll(query.values);
        feeders.add(
            new Feeder(
                derivation, query, privateChannel(derivation.stream()), services.reporter()));
      }
    }
    started.forEach(query -> queries.add(newQuery(query)));
  }

  /** Whether the stream comes into being with this network. */
  boolean isNew(Channel channel) {
    return !existing.contains(channel);
  }

  private Channel inputOf(StreamDefinition stream, Catalog catalog, Collection<Channel> earlier) {
    Channel found = catalog.find(stream.name());
    for (Channel channel : earlier) {
      found =
          found == null && channel.definition.withoutEndpoint().equals(stream.withoutEndpoint())
              ? channel
              : found;
    }
    if (found != null) {
      found.cellsFor(stream);
      existing.add(found);
      return found;
    }
    return new Channel(
        stream, TimeFormula.Recipe.of(program, stream, bindings.parameters()), services);
  }

  private Channel privateChannel(String name) {
    Channel channel = new Channel(requireNonNull(declared.get(name)), null, services);
    channels.put(name, channel);
    return channel;
  }

  private RunningQuery newQuery(QueryDefinition query) {
    List<Object> parameters = Parameters.bind(query, bindings.parameters());
    Map<String, Object> known = new HashMap<>(values);
    known.putAll(query.byName(parameters));
    return new RunningQuery(
        query,
        program,
        parameters,
        known,
        query.inputs().stream().map(channels::get).toList(),
        query.inputs().stream().map(declared::get).toList(),
        services);
  }

  /** Hidden ones too; each comes after those that feed it. */
  List<RunningQuery> allQueries() {
    return Stream.concat(feeders.stream().map(feeder -> feeder.query), queries.stream()).toList();
  }

  List<Channel> privateChannels() {
    return Stream.concat(Stream.ofNullable(rejectedRows), feeders.stream().map(f -> f.channel))
        .toList();
  }

  /** Readers come first, so that they miss no row that a hidden query starts with. */
  void start(Predicate<RunningQuery> isRestored) {
    queries.forEach(query -> query.start(isRestored.test(query)));
    for (int i = feeders.size() - 1; i >= 0; i--) {
      feeders.get(i).query.start(isRestored.test(feeders.get(i).query));
    }
    if (rejectedRows != null) {
      services.reporter().rejectedRows.add(rejectedRows);
    }
  }

  void stop() {
    allQueries().forEach(RunningQuery::stop);
    if (rejectedRows != null) {
      services.reporter().rejectedRows.remove(rejectedRows);
    }
  }

  /** A hidden query shows only by its failures, and a SHIFT only by its rejections. */
  Account account() {
    Stream<Account.QueryCounts> failures =
        feeders.stream()
            .map(feeder -> feeder.query.counts())
            .filter(counts -> counts.failed() > 0)
            .map(counts -> new Account.QueryCounts(counts.name(), 0, counts.failed(), 0));
    return new Account(
        inputs.values().stream().map(channel -> channel.ledger.counts()).toList(),
        feeders.stream()
            .filter(feeder -> !feeder.isShift() || feeder.channel.ledger.counts().rejected() > 0)
            .map(feeder -> feeder.channel.ledger.counts())
            .toList(),
        Stream.concat(queries.stream().map(RunningQuery::counts), failures).toList());
  }
}
