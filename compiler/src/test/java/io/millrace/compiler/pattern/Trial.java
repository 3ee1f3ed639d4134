package io.millrace.compiler.pattern;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import io.millrace.api.Ending;
import io.millrace.compiler.property.Choices;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A clause, and several inputs for it, since to compile costs more than to run. */
record Trial(Clause clause, int lateness, boolean rewrites, List<Input> inputs) {
  /**
   * A row as it is sent.
   *
   * @param restarts whether the engine is then saved, and restored as another
   */
  record Arrival(Event event, int delay, boolean restarts) {}

  record Input(List<Arrival> arrivals, Ending ending) {
    /** By time, and then by arrival. */
    List<Event> inOrder() {
      return arrivals.stream().map(Arrival::event).sorted(comparingInt(Event::second)).toList();
    }

    @Override
    public String toString() {
      return arrivals.stream()
          .map(arrival -> arrival.event + (arrival.restarts ? " (restart)" : ""))
          .collect(joining(" ; ", "\n> s ", "\n> " + ending));
    }
  }

  static Trial draw(Choices choices, RandomClause.Style style) {
    Clause clause = choices.part("clause", () -> new RandomClause(choices, style).draw());
    int lateness = choices.of(0, 2, 5);
    int rows = clause.isPartitioned() ? 20 : 13;
    return new Trial(
        clause,
        lateness,
        !choices.oneIn(5),
        choices.list(1, 8, () -> input(choices, rows, lateness)));
  }

  private static Input input(Choices choices, int rows, int lateness) {
    record Drawn(
        int gap, int k, @Nullable Integer v, @Nullable Integer w, int delay, boolean cut) {}
    List<Arrival> arrivals = new ArrayList<>();
    int second = 0;
    for (Drawn row :
        choices.list(
            1,
            rows,
            () ->
                new Drawn(
                    choices.of(1, 1, 1, 0, 0, 2, 3),
                    choices.below(2),
                    value(choices, 4),
                    value(choices, 3),
                    choices.below(lateness + 1),
                    choices.oneIn(10)))) {
      second += row.gap;
      Event event = new Event(second, 1 << arrivals.size(), row.k, row.v, row.w);
      arrivals.add(new Arrival(event, row.delay, row.cut));
    }
    arrivals.sort(comparingInt(arrival -> arrival.event.second() + arrival.delay));
    return new Input(arrivals, choices.of(Ending.values()));
  }

  private static @Nullable Integer value(Choices choices, int bound) {
    return choices.oneIn(15) ? null : Integer.valueOf(choices.below(bound));
  }

  String sql() {
    return Event.STREAM.formatted(lateness) + "\n" + clause.sql();
  }

  @Override
  public String toString() {
    return sql() + (rewrites ? "" : " -- without rewrites") + inputs;
  }
}
