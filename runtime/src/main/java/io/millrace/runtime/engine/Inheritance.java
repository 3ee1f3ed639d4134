package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Bindings;
import io.millrace.api.DeploymentException;
import io.millrace.api.StateChange;
import io.millrace.api.StateChange.Kind;
import io.millrace.runtime.checkpoint.Address;
import io.millrace.runtime.checkpoint.Section;
import io.millrace.runtime.program.Manifest;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.program.StreamDefinition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Shares saved state out among the streams and queries of one deployment. */
final class Inheritance {

  private final Network network;
  private final Bindings bindings;
  private final SavedState saved;

  private final Map<Channel, StreamState> streams = new LinkedHashMap<>();
  private final Map<RunningQuery, Succession> queries = new LinkedHashMap<>();
  private final Map<Channel, Section> sources = new HashMap<>();
  private final Set<Section> taken = new HashSet<>();
  private final List<StateChange> changes = new ArrayList<>();

  /** Looks at labels alone, and changes nothing. */
  Inheritance(Edition edition, Bindings bindings, SavedState saved) {
    this(edition, bindings, saved, channel -> false);
  }

  /** Takes which relations and tables have changed without the saved queries seeing it. */
  Inheritance(Edition edition, Bindings bindings, SavedState saved, Predicate<Channel> isUnseen) {

    Manifest manifest = edition.manifest;
    network = edition.network;
    this.bindings = bindings;
    this.saved = saved;
    for (StreamDefinition declared : manifest.inputs()) {
      inherit(
          requireNonNull(network.inputs.get(declared.name())),
          edition.endpoints.addressOf(declared));
    }
    if (network.rejectedRows != null) {
      streams.put(
          network.rejectedRows,
          new StreamState(network.rejectedRows, take(StreamState.KIND, network.rejectedRows)));
    }
    if (!saved.isEmpty()) {
      Pairing.of(edition, saved)
          .forEach((query, section) -> {
            taken.add(section);
            queries.put(query, new Succession(query, section, isUnseen.or(this::isEmptied)));
          });
    }
    network.queries.forEach(query -> changes.add(changeOf(query)));
    for (QueryDefinition idle : manifest.queries()) {
      Section section = saved.find(QueryState.KIND, idle.name());
      if (section != null
          && !bindings.queries().isEmpty()
          && !bindings.queries().contains(idle.name())
          && taken.add(section)) {
        changes.add(
            refused(idle.name(), "it is not among the queries to run, and would miss rows"));
      }
    }
  }

  private @Nullable Section take(String kind, Channel channel) {
    Section section = saved.find(kind, channel.definition.name());
    if (section != null) {
      taken.add(section);
    }
    return section;
  }

  private void inherit(Channel channel, @Nullable Address source) {
    String name = channel.definition.name();
    String refusal = null;
    boolean continues = true;
    if (network.isNew(channel)) {
      StreamState state = new StreamState(channel, take(StreamState.KIND, channel));
      streams.put(channel, state);
      refusal = state.refusal();
      continues = state.continues();
    }
    List<Section> earlier = saved.named(Inlet.KIND, name);
    Section same =
        earlier.stream()
            .filter(found -> source != null && source.isThatOf(found))
            .findFirst()
            .orElse(null);
    if (same != null) {
      taken.add(same);
      if (!isEmptied(channel)) {
        sources.put(channel, same);
      }
    } else if (source != null && take(Inlet.KIND, channel) != null && refusal == null) {
      refusal = "its rows came from another source";
    }
    changes.add(
        refusal != null
            ? refused(name, refusal)
            : new StateChange(name, continues ? Kind.KEPT : Kind.NEW, ""));
  }

  private boolean isEmptied(Channel channel) {
    StreamState state = streams.get(channel);
    return state != null && state.isEmptied();
  }

  /** A query answers for the hidden queries that feed it. */
  private StateChange changeOf(RunningQuery query) {
    String name = query.definition.name();
    Succession own = queries.get(query);
    if (own == null) {
      return new StateChange(name, Kind.NEW, "");
    }
    String refusal = own.refusal();
    for (Feeder feeder : network.feeders) {
      Succession hidden = queries.get(feeder.query);
      if (refusal == null
          && hidden != null
          && hidden.refusal() != null
          && query.inflow.comesFrom(feeder.channel::equals)) {
        refusal = "in " + feeder.channel.definition.name() + ", " + hidden.refusal();
      }
    }
    if (refusal != null) {
      return refused(name, refusal);
    } else if (!own.continues()) {
      return new StateChange(name, Kind.NEW, "it had no state to keep");
    }
    String was = own.saved.label().name();
    return new StateChange(
        name,
        Kind.KEPT,
        !was.equalsIgnoreCase(name)
            ? "it was " + was
            : !own.keepsColumns() ? "its columns change" : own.isEdited() ? "edited" : "");
  }

  private StateChange refused(String name, String cause) {
    return new StateChange(
        name, bindings.resets().contains(name) ? Kind.RESET : Kind.REFUSED, cause);
  }

  /** With the saved queries and streams that this deployment does not take. */
  List<StateChange> changes() {
    List<StateChange> all = new ArrayList<>(changes);
    for (Section section : saved.all()) {
      String kind = section.label().kind();
      if (!taken.contains(section)
          && (kind.equals(QueryState.KIND) || kind.equals(StreamState.KIND))) {
        all.add(new StateChange(section.label().name(), Kind.DROPPED, ""));
      }
    }
    return all;
  }

  /** Throws DeploymentException if state would be lost that was not given up by name. */
  void requireKept() {
    List<String> refusals =
        changes.stream()
            .filter(change -> change.kind() == Kind.REFUSED)
            .map(change ->
                "the state of %s cannot be kept: %s; to give it up, reset %1$s"
                    .formatted(change.name(), change.detail()))
            .toList();
    if (!refusals.isEmpty()) {
      throw new DeploymentException(String.join("\n", refusals));
    }
  }

  /** Whether a checkpoint would now differ from the saved one. */
  boolean changesState() {
    return changes.stream()
        .anyMatch(change -> change.kind() != Kind.KEPT || !change.detail().isEmpty());
  }

  /** Where the stream's source is to go on. */
  @Nullable Section sourceOf(Channel channel) {
    return sources.get(channel);
  }

  /**
   * The saved output to that address. Unless it is a file, other deployments may write there too,
   * so it must have had one of the given queries.
   */
  @Nullable Section takeOutput(Address address, @Nullable List<RunningQuery> writers) {
    for (Section section : saved.all()) {
      if (section.label().kind().equals(Output.KIND)
          && address.isThatOf(section)
          && (writers == null
              || writers.stream()
                  .anyMatch(query -> section.part(Output.WRITER, formerName(query)) != null))
          && taken.add(section)) {
        return section;
      }
    }
    return null;
  }

  boolean continues(RunningQuery query) {
    Succession succession = queries.get(query);
    return succession != null && succession.continues();
  }

  /** The name under which the query was saved; its own if it was not. */
  String formerName(RunningQuery query) {
    Succession succession = queries.get(query);
    return succession == null ? query.definition.name() : succession.saved.label().name();
  }

  /** Whether it has the rows that the readers of its predecessor hold, so that they can go on. */
  boolean keepsReaders(RunningQuery query) {
    Succession succession = queries.get(query);
    return succession != null && succession.keepsColumns();
  }

  /** Changes only what the deployment has made, and gives no row to any reader. */
  void load() throws IOException {
    for (StreamState stream : streams.values()) {
      stream.load();
    }
    for (Succession query : queries.values()) {
      query.load();
    }
  }

  void correct() {
    queries.values().forEach(Succession::correct);
  }

  /** Told when the queries have started. */
  void resume() {
    queries.values().forEach(Succession::resume);
    streams.values().forEach(StreamState::resume);
    taken.forEach(saved::remove);
  }
}
