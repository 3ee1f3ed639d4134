package io.millrace.runtime.engine;

import io.millrace.api.Bindings;
import io.millrace.api.DeploymentException;
import io.millrace.api.Program;
import io.millrace.runtime.checkpoint.Address;
import io.millrace.runtime.checkpoint.Fingerprint;
import io.millrace.runtime.checkpoint.Frame;
import io.millrace.runtime.checkpoint.Section;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.row.Cell;
import io.millrace.spi.Field;
import io.millrace.spi.SinkRequest;
import io.millrace.spi.SourceRequest;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sources and sinks of one program on an engine. */
final class Endpoints {
  final List<Inlet> inlets = new ArrayList<>();

  /** Each with the queries that write to it. */
  final Map<Output, List<RunningQuery>> outputs = new LinkedHashMap<>();

  private final List<Section> unread = new ArrayList<>();
  private final Bindings bindings;
  private final CompiledProgram program;
  private final Services services;
  private final Checkpoints checkpoints;

  Endpoints(
      Bindings bindings, CompiledProgram program, Services services, Checkpoints checkpoints) {
    this.bindings = bindings;
    this.program = program;
    this.services = services;
    this.checkpoints = checkpoints;
  }

  /** What tells the stream's source from any other; null if it has none. */
  @Nullable Address addressOf(StreamDefinition declared) {
    Place place =
        Place.address(bindings.inputs().get(declared.name()), declared.from(), program.directory());
    return place == null ? null : addressOf(place);
  }

  private Address addressOf(Place place) {
    return Address.of(place.endpoint(), place.directory(), checkpoints.snapshot.home);
  }

  /** Keeps the place in a source that no query reads, for the day when one does again. */
  void leaveUnread(@Nullable Section saved) throws IOException {
    if (saved != null) {
      byte[] bookmark = saved.head().open().readAllBytes();
      unread.add(new Section(Frame.of(saved.label(), out -> out.write(bookmark)), saved.parts()));
    }
  }

  List<Section> sections() {
    List<Section> sections = new ArrayList<>(unread);
    inlets.forEach(inlet -> sections.add(inlet.section()));
    outputs.keySet().forEach(output -> sections.add(output.section()));
    return sections;
  }

  /** Takes the inlets of the program that is being replaced, and goes on with one that will do. */
  void openSource(
      Channel channel,
      StreamDefinition declared,
      List<RunningQuery> readers,
      Inheritance inheritance,
      List<Inlet> before)
      throws IOException {
    Place place =
        Place.of(bindings.inputs().get(declared.name()), declared.from(), program.directory());
    if (place == null) {
      return;
    }
    SourceRequest request =
        new SourceRequest(
            declared.name(), fields(channel, declared), place.endpoint(), place.directory());
    Inlet inlet =
        before.stream().filter(open -> open.serves(channel, request)).findAny().orElse(null);
    if (inlet == null && channel.hasEnded() && inheritance.sourceOf(channel) == null) {
      throw new DeploymentException(
          declared.name()
              + " has been read to its end, so it can take no other source; give it another name");
    } else if (inlet == null) {
      inlet =
          new Inlet(
              channel,
              request,
              addressOf(place),
              inheritance.sourceOf(channel),
              bindings.resets().contains(declared.name()));
    }
    inlets.add(inlet);
    channel.definition.requireFit(
        inlet.source.isLive(), readers.stream().map(query -> query.definition).toList());
    if (channel.hasEventTime()
        && channel.definition.lateness() == null
        && inlet.isReadUnsorted()
        && readers.stream().anyMatch(query -> query.definition.needsOrder())) {
      throw new DeploymentException(
          declared.name()
              + " has been read in part without being sorted, so it must say how far out of order its rows may be: add a LATENESS clause, or LATENESS 0 SECONDS if they come in order");
    }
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

  /** Says which outputs there are, and goes on with those of the replaced program that will do. */
  void planSinks(
      List<RunningQuery> queries,
      boolean isLive,
      Inheritance inheritance,
      Collection<Output> before)
      throws IOException {
    Map<Place, List<RunningQuery>> writers = new LinkedHashMap<>();
    for (RunningQuery query : queries) {
      Place place = Place.of(query.definition, bindings, program.directory());
      if (place != null) {
        writers.computeIfAbsent(place, _ -> new ArrayList<>()).add(query);
      }
    }
    List<SourceRequest> inputs = inlets.stream().map(inlet -> inlet.request).toList();
    Map<Address, Integer> uses = new HashMap<>();
    for (Map.Entry<Place, List<RunningQuery>> entry : writers.entrySet()) {
      Place place = entry.getKey();
      List<Program.QueryInfo> infos =
          entry.getValue().stream().map(query -> program.describe(query.definition)).toList();
      SinkRequest request =
          new SinkRequest(
              infos,
              place.endpoint(),
              place.directory(),
              inputs,
              isLive,
              null,
              services.reporter()::warn);
      Address address = addressOf(place).numbered(uses.merge(addressOf(place), 1, Integer::sum));
      boolean isFile = place.endpoint().connector().equals("file");
      Section saved = inheritance.takeOutput(address, isFile ? null : entry.getValue());
      String identity =
          saved != null
              ? saved.label().name()
              : HexFormat.of()
                  .toHexDigits(Fingerprint.of(address.fingerprint(), infos.get(0).name()).hash());
      Output open =
          before.stream()
              .filter(found -> found.identity.equals(identity) && found.serves(request))
              .findAny()
              .orElse(null);
      outputs.put(
          open != null ? open : new Output(identity, address, request, saved, services.gate()),
          entry.getValue());
    }
  }

  boolean feeds(Channel channel) {
    return inlets.stream().anyMatch(inlet -> inlet.channel == channel);
  }

  /** Closes all that the others do not have too, whatever fails. */
  void closeAllBut(@Nullable Endpoints others) {
    List<Closeable> all = new ArrayList<>(inlets);
    all.addAll(outputs.keySet());
    if (others != null) {
      all.removeAll(others.inlets);
      all.removeAll(others.outputs.keySet());
    }
    for (Closeable endpoint : all) {
      try {
        endpoint.close();
      } catch (IOException e) {
        services.gate().raise(new UncheckedIOException(e.getMessage(), e));
      }
    }
  }
}
