package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.api.DeploymentException;
import io.millrace.api.Persistent;
import io.millrace.runtime.checkpoint.Addend;
import io.millrace.runtime.checkpoint.Fingerprint;
import io.millrace.runtime.checkpoint.Frame;
import io.millrace.runtime.checkpoint.Label;
import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.Section;
import io.millrace.runtime.checkpoint.StoredRow;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.program.StatePlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The frames of one query, and the labels by which saved ones are matched with them. */
record QueryState(RunningQuery query) {
  static final String KIND = "query";
  static final String HIDDEN = "hidden query";
  static final String CLOCK = "clock";
  static final String RESULT = "result";
  static final String WAITING = "waiting rows";

  /** A query that has failed has no parts. */
  Section section() {
    Frame head = Frame.of(label(), out -> {});
    query.prepareToSave();
    Stage stage = query.stage();
    if (stage == null) {
      return new Section(head);
    }
    List<Frame> parts = new ArrayList<>();
    parts.add(Frame.of(clockLabel(), query::save));
    parts.add(
        Frame.of(
            plan().result().label(query.values),
            query.results.keepsRows() ? List.of(resultRows()) : List.of(),
            query.results::save));
    for (int i = 0; i < plan().operators().size(); i++) {
      StatePlan.Part part = plan().operators().get(i);
      if (!part.kind().isEmpty()) {
        parts.add(
            Frame.of(
                part.label(query.values),
                part.rows(query.values),
                Addend.sum(
                    stage.copiesOf(i).stream().<Frame.Saver>map(copy -> copy::save).toList())));
      }
    }
    for (Port port : mergedPorts()) {
      Merge merge = requireNonNull(query.merge());
      parts.add(
          Frame.of(
              new Label(WAITING, nameOf(port), 0, 0, query.holdsRowsOf(port)),
              List.of(waitingRows(port)),
              out -> merge.save(out, port)));
    }
    Feeder feeder = query.feeder();
    if (feeder != null) {
      parts.addAll(StreamState.frames(feeder.channel));
    }
    return new Section(head, parts);
  }

  void requireSavable() {
    String aggregate = plan().unsavable();
    if (aggregate != null) {
      throw new DeploymentException(
          "the state of query %s cannot be saved; let %s implement %s"
              .formatted(query.definition.name(), aggregate, Persistent.class.getName()));
    }
  }

  StatePlan plan() {
    return query.definition.state();
  }

  /** Its fingerprint is that of its result, and its revision that of what readers see of it. */
  Label label() {
    return new Label(
        query.feeder() == null ? KIND : HIDDEN,
        query.definition.name(),
        plan().result().fingerprint().with(query.values),
        columns(query.definition),
        false);
  }

  static long columns(QueryDefinition query) {
    List<?> columns =
        query.columns().stream()
            .map(column -> List.of(column.name(), column.type(), column.nullable()))
            .toList();
    return Fingerprint.of(query.isChangelog(), columns).hash();
  }

  /** A query's time means nothing with other streams, or with rows that come in another way. */
  Label clockLabel() {
    List<Fingerprint> streams =
        query.ports.stream()
            .filter(port -> !port.channel.definition.isTimeless())
            .map(port ->
                port.channel.feeder != null
                    ? Fingerprint.NONE
                    : Fingerprint.of(nameOf(port), port.channel.definition.fingerprint()))
            .toList();
    return Label.of(
        CLOCK, "", Fingerprint.of(query.definition.delivery(), Fingerprint.ofSet(streams)).hash());
  }

  StoredRow resultRows() {
    return StoredRow.byPlace(Role.KEY, query.results.layout.cells());
  }

  List<Port> mergedPorts() {
    return query.merges()
        ? query.ports.stream().filter(port -> port.channel.hasEventTime()).toList()
        : List.of();
  }

  /** The name of a derived stream changes with the text around it. */
  static String nameOf(Port port) {
    return port.channel.feeder == null
        ? port.channel.definition.name().toLowerCase(Locale.ROOT)
        : "#" + port.index;
  }

  static StoredRow waitingRows(Port port) {
    return StoredRow.byName(Role.ROW, port.layout.cells());
  }
}
