package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Bindings;
import io.millrace.api.DeploymentException;
import io.millrace.api.Endpoint;
import io.millrace.api.Program;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.program.StreamDefinition.Timing;
import io.millrace.runtime.row.Cell;
import io.millrace.spi.Connector;
import io.millrace.spi.Field;
import io.millrace.spi.SinkRequest;
import io.millrace.spi.Source;
import io.millrace.spi.SourceRequest;
import io.millrace.spi.Variables;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The sources and sinks of one deployment. */
final class Endpoints {

  final Map<Channel, Source> sources = new LinkedHashMap<>();

  private final List<SourceRequest> requests = new ArrayList<>();
  private final Map<Channel, SourceRequest> requestOf = new HashMap<>();
  private final List<Output> outputs = new ArrayList<>();
  private final Bindings bindings;
  private final CompiledProgram program;
  private final Gate gate;

  /** An endpoint, and what its address is relative to. */
  private record Place(Endpoint endpoint, Path directory) {}

  Endpoints(Bindings bindings, CompiledProgram program, Gate gate) {
    this.bindings = bindings;
    this.program = program;
    this.gate = gate;
  }

  void openSource(Channel channel, StreamDefinition declared, List<RunningQuery> readers)
      throws IOException {
    Place place = place(bindings.inputs().get(declared.name()), declared.from());
    if (place == null) {
      return;
    }
    for (RunningQuery query : readers) {
      if (declared.timing() == Timing.NONE
          && !declared.isTimeless()
          && query.definition.hasTimeWindow()) {
        throw new DeploymentException(
            "query %s has a time window, and %s has no time: add TIME BY <column> to the stream, or"
                    .formatted(query.definition.name(), declared.name())
                + " TIME BY ARRIVAL to time rows as they are read");
      }
    }
    SourceRequest request =
        new SourceRequest(
            declared.name(), fields(channel, declared), place.endpoint(), place.directory());
    requests.add(request);
    requestOf.put(channel, request);
    boolean isLive = reopen(channel).isLive();
    if (isLive && declared.isTimeless()) {
      throw new DeploymentException(
          declared.name() + " is loaded before any stream is read, so it needs a source that ends");
    }
    if (isLive && channel.hasEventTime() && channel.definition.lateness() == null) {
      throw new DeploymentException(
          "%s is read from a live source, so it must say how far out of order its rows may be: add"
                  .formatted(declared.name())
              + " a LATENESS clause, or LATENESS 0 SECONDS if they come in order");
    }
  }

  /** Tells each stream about its source, once the deployment is sure to go ahead. */
  void connect() {
    sources.forEach(
        (channel, source) -> {
          channel.ledger.source = source.name();
          if (channel.hasEventTime()) {
            channel.timeline().setLive(source.isLive());
            channel.timeline().silence.backlog = () -> true;
          }
        });
  }

  /** Leaves the streams that outlast the deployment to be fed from Java. */
  void disconnect() {
    for (Channel channel : sources.keySet()) {
      if (channel.hasEventTime()) {
        channel.timeline().setLive(true);
        channel.timeline().silence.backlog = () -> false;
      }
    }
  }

  /** Opens an input again, from its start. */
  Source reopen(Channel channel) throws IOException {
    SourceRequest request = requireNonNull(requestOf.get(channel));
    Source source = Connector.of(request.endpoint()).openSource(request);
    Source before = sources.put(channel, source);
    if (before != null) {
      before.close();
    }
    return source;
  }

  static List<Field> fields(Channel channel, StreamDefinition declared) {
    List<Field> fields = new ArrayList<>();
    for (Cell cell : channel.cells()) {
      String name = cell.column().name();
      StreamDefinition.ColumnDefinition how =
          declared.fields().stream()
              .filter(field -> field.column().name().equalsIgnoreCase(name))
              .findAny()
              .orElse(StreamDefinition.ColumnDefinition.plain(cell.column()));
      boolean optional = fields.size() == channel.definition.sentColumns().size();
      fields.add(
          new Field(cell.column(), how.path(), how.formats(), ZoneId.of(how.zone()), optional));
    }
    return fields;
  }

  void openSinks(List<RunningQuery> queries, Consumer<String> warnings) throws IOException {
    Map<Place, List<RunningQuery>> writers = new LinkedHashMap<>();
    for (RunningQuery query : queries) {
      Place place = place(bindings.outputs().get(query.definition.name()), query.definition.into());
      place = place == null ? place(bindings.defaultOutput(), null) : place;
      if (place != null) {
        writers.computeIfAbsent(place, unused -> new ArrayList<>()).add(query);
      }
    }
    for (Map.Entry<Place, List<RunningQuery>> entry : writers.entrySet()) {
      Place place = entry.getKey();
      List<Program.QueryInfo> infos =
          entry.getValue().stream().map(query -> program.describe(query.definition)).toList();
      boolean isLive = sources.values().stream().anyMatch(Source::isLive);
      SinkRequest request =
          new SinkRequest(
              infos, place.endpoint(), place.directory(), requests, isLive, null, warnings);
      outputs.add(
          new Output(Connector.of(place.endpoint()).openSink(request), entry.getValue(), gate));
    }
  }

  /** A caller's address is relative to the working directory, and a program's to the program. */
  private @Nullable Place place(@Nullable Endpoint bound, @Nullable Endpoint declared) {
    Endpoint chosen = bound == null ? declared : bound;
    if (chosen == null || chosen.equals(Endpoint.NONE)) {
      return null;
    }
    Map<String, String> options = new HashMap<>();
    if (declared != null && declared.connector().equals(chosen.connector())) {
      declared.options().forEach((name, value) -> options.put(name, Variables.expand(value)));
    }
    if (bound != null) {
      options.putAll(bound.options());
    }
    return new Place(
        new Endpoint(chosen.connector(), chosen.address(), options),
        bound != null || chosen.address().equals("-") ? Path.of("") : program.directory());
  }

  List<Output> outputs() {
    return outputs;
  }

  /** Closes all, whatever fails. */
  void close() {
    List<Closeable> all = new ArrayList<>(sources.values());
    all.addAll(outputs);
    sources.clear();
    outputs.clear();
    for (Closeable endpoint : all) {
      try {
        endpoint.close();
      } catch (IOException e) {
        gate.raise(new UncheckedIOException(e.getMessage(), e));
      }
    }
  }
}
