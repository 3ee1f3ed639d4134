package io.millrace.flink.graph;

import io.millrace.flink.operator.Blueprint;
import io.millrace.runtime.engine.Admission.Flow;
import io.millrace.runtime.program.Manifest;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.program.StreamDefinition.Timing;
import java.util.List;

/**
 * How a query runs. Those that run whole, and are placed alike, share a station.
 *
 * @param streams the inputs that it reads, through hidden queries too
 * @param flow how it gets the rows of those that are streams with event time
 */
record Placement(Way way, List<String> streams, Flow flow, boolean readsRejections) {
  enum Way {
    /** Where its rows are read, since it takes each by itself. */
    CHAINED,
    /** As the pieces that the planner has cut. */
    IN_PIECES,
    /** On one engine. */
    WHOLE
  }

  static Placement of(QueryDefinition query, Blueprint blueprint) {
    Manifest manifest = blueprint.manifest();
    List<String> upstream = manifest.upstreamOf(query).toList();
    List<StreamDefinition> inputs =
        manifest.inputs().stream().filter(input -> upstream.contains(input.name())).toList();
    boolean readsInputsAlone = inputs.size() == upstream.size();
    Flow flow = flowOf(query, inputs, blueprint);
    Way way = Way.WHOLE;
    if (readsInputsAlone
        && inputs.size() == 1
        && !query.needsOrder()
        && isStream(inputs.getFirst())) {
      way = Way.CHAINED;
    } else if (readsInputsAlone
        && flow != Flow.ADMITTED
        && inputs.stream().anyMatch(input -> input.timing() == Timing.EVENT)
        && !blueprint.pieces(query.name()).getFirst().isInOnePlace()) {
      way = Way.IN_PIECES;
    }
    boolean readsRejections =
        upstream.stream().map(blueprint::stream).anyMatch(StreamDefinition.REJECTED_ROWS::equals);
    return new Placement(
        way, inputs.stream().map(StreamDefinition::name).toList(), flow, readsRejections);
  }

  private static Flow flowOf(
      QueryDefinition query, List<StreamDefinition> inputs, Blueprint blueprint) {
    boolean isEarly =
        query.delivery() == QueryDefinition.Delivery.AHEAD
            && query.isChangelog()
            && !query.keepsRows();
    // A row that MAX JUMP holds is neither admitted nor refused when it comes.
    if (isEarly
        && inputs.stream()
            .filter(input -> !input.isTimeless())
            .allMatch(input -> input.lateness() != null && input.disorder().maxJump() == 0)) {
      return Flow.ADMITTED;
    }
    boolean needsOrder =
        inputs.stream()
            .flatMap(input -> blueprint.readers(input.name(), List.of(query)).stream())
            .anyMatch(QueryDefinition::needsOrder);
    return needsOrder ? Flow.IN_ORDER : Flow.AS_THEY_COME;
  }

  static boolean isStream(StreamDefinition input) {
    return input.kind() == StreamDefinition.Kind.STREAM;
  }
}
