package io.millrace.compiler.property;

import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Draws queries over TUMBLE, HOP and SESSION. */
final class RandomReports {
  private static final long SECOND = Window.SECOND;
  private static final long HOUR = 3_600 * SECOND;

  /** The remainder keeps a bound small enough to sum, and still shows an error of one tick. */
  private static final List<Term> BOUNDS =
      Stream.of("window_start", "window_end")
          .map(bound ->
              Sql.spelled("(epoch_nanos(%s) %% 9973)", "(SELECT %s %% 9973 FROM pane)", bound))
          .map(sql -> new Term(sql, Kind.INTEGER))
          .toList();

  private final RandomProgram program;

  RandomReports(RandomProgram program) {
    this.program = program;
  }

  Definition draw(int depth) {
    Choices choices = program.choices;
    Source source = program.lifetimes.stream(depth);
    Reporting window = choices.part("reporting", () -> window(source));
    From first = item(source, window, true);
    List<Term> keys = window.keys().stream().map(first.scope()::get).toList();
    // Grouped by its own key, an empty window has a row, which the database would not give it.
    List<Term> scope =
        first.scope().stream().filter(c -> !window.includesEmpty() || !keys.contains(c)).toList();
    boolean isShared = keys.isEmpty() && window.cut() instanceof Reporting.Hop;
    From from = new From(first.sql(), scope, false);
    if (isShared && program.tries(Feature.JOINS, 3)) {
      String kind = choices.of(" JOIN", " LEFT JOIN", " RIGHT JOIN", " FULL JOIN");
      from = program.from.on(from, kind, item(program.lifetimes.stream(depth), window, true));
    }
    from = program.from.unnest(program.from.joins(from, depth));

    List<Term> constants = new ArrayList<>(BOUNDS);
    for (int i = 0; i < keys.size() && !from.isJoin(); i++) {
      Sql key = Sql.spelled("%s", "(SELECT key%2$s FROM pane)", keys.get(i).sql(), i);
      constants.add(new Term(key, keys.get(i).kind()));
    }
    List<Sql> conditions = new ArrayList<>();
    if (isShared && program.tries(Feature.SUBQUERIES, 3)) {
      Reporting inner = new Reporting(List.of(), window.cut(), false);
      conditions.add(
          new RandomSubqueries(program, () -> item(program.lifetimes.stream(0), inner, false))
              .condition(from.scope(), 1));
    }
    if (choices.oneIn(8)) {
      conditions.add(program.expressions.of(Kind.TRUTH, Term.concat(BOUNDS, from.scope()), 1));
    }
    boolean hasOrder =
        !from.isJoin() && from.scope().equals(scope) && source.shape() != Source.Shape.UNORDERED;
    Relation select =
        hasOrder && choices.oneIn(6)
            ? program.relations.ends(from)
            : program.relations.select(from, conditions, constants, depth, List.of());
    Relation relation = program.tries(Feature.RANKING, 5) ? program.relations.top(select) : select;
    return program.define(
        relation.columns(),
        relation.isSorted() ? Source.Shape.SORTED : Source.Shape.UNORDERED,
        Definition.Operator.REPORT,
        relation.sql());
  }

  private From item(Source source, Reporting window, boolean opensWindows) {
    Reading reading = program.read(source, Window.UNBOUNDED).reported(window, opensWindows);
    String text = source.name() + " " + window.text(Term.names(source.columns()));
    return From.item(reading.item(text), program.name("t"), source.columns());
  }

  private Reporting window(Source source) {
    Choices choices = program.choices;
    List<Integer> keys = Window.drawKeys(choices, source.columns().size());
    if (choices.oneIn(3)) {
      return new Reporting(keys, new Reporting.Session(Window.drawDuration(choices)), false);
    }
    boolean isCalendar = program.spansDays && choices.oneIn(2);
    boolean mayBeEmpty = isCalendar == program.spansDays && keys.size() < source.columns().size();
    return new Reporting(keys, isCalendar ? calendar() : hop(), mayBeEmpty && choices.oneIn(3));
  }

  private Reporting.Hop hop() {
    Choices choices = program.choices;
    long every = choices.of(SECOND, 2 * SECOND, 3 * SECOND, 5 * SECOND, SECOND * 3 / 2);
    return new Reporting.Hop(
        choices.oneIn(2) ? Window.drawDuration(choices) : every,
        every,
        ChronoUnit.NANOS,
        choices.of(0L, 0L, SECOND / 2, -SECOND, 1L, 7 * SECOND),
        "UTC");
  }

  private Reporting.Hop calendar() {
    Choices choices = program.choices;
    int every = choices.of(1, 1, 2);
    return new Reporting.Hop(
        choices.of(every, 1, 3),
        every,
        choices.of(ChronoUnit.DAYS, ChronoUnit.DAYS, ChronoUnit.WEEKS, ChronoUnit.MONTHS),
        choices.of(0L, 0L, HOUR * 5 / 2, -6 * HOUR),
        choices.of("UTC", "Europe/Berlin", "America/St_Johns"));
  }
}
