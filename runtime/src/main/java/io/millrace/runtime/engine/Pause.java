package io.millrace.runtime.engine;

import java.util.Map;
import java.util.TreeMap;

/**
 * A deployment's queries while they take no rows, and time does not move them. They keep their
 * state and their outputs, and go on when the deployment is replaced, by its own program or
 * another.
 *
 * @param rowsSeen how many rows each of its relations and tables had read when it began
 */
public record Pause(Map<String, Long> rowsSeen) {
  static Pause of(Edition edition) {
    Map<String, Long> counts = new TreeMap<>();
    edition.network.inputs.forEach((name, input) -> {
      if (input.store() != null) {
        counts.put(name, input.ledger.read);
      }
    });
    return new Pause(counts);
  }

  /** No source of the edition may be read until it is replaced. */
  void apply(Edition edition) {
    edition.endpoints.outputs.keySet().forEach(Output::flush);
    for (RunningQuery query : edition.network.allQueries()) {
      query.isPaused = true;
      query.ports.forEach(port -> port.channel.detach(port));
    }
  }

  /** Whether it is a relation or a table that has changed since, so its rows must be given anew. */
  boolean hasMissed(Channel channel) {
    Long seen = rowsSeen.get(channel.definition.name());
    return seen != null && seen != channel.ledger.read;
  }
}
