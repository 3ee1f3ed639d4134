package io.millrace.compiler.pattern;

import static java.util.stream.Collectors.groupingBy;

import io.millrace.api.Ending;
import io.millrace.compiler.pattern.Clause.Limit;
import io.millrace.compiler.pattern.Clause.Measure;
import io.millrace.compiler.pattern.Clause.Output;
import io.millrace.compiler.pattern.Clause.Skip;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out a clause's results from the whole of its input, one start after another. */
final class NaiveMatcher {
  final List<Result> results = new ArrayList<>();

  /** Whether an AFTER MATCH SKIP TO had no row to go to. */
  boolean hasFailed;

  private final Clause clause;
  private final long givesUpAt;
  private final long clockStopsAt;

  NaiveMatcher(Clause clause, Trial.Input input) {
    this.clause = clause;
    List<Event> rows = input.inOrder();
    long last = rows.getLast().time();
    boolean drains = input.ending() == Ending.DRAIN;
    boolean waitsForDeadlines =
        clause.limit() == Limit.DURATION || (drains && clause.limit() != Limit.NONE);
    givesUpAt = waitsForDeadlines ? Long.MAX_VALUE : last + 1;
    clockStopsAt = drains ? Long.MAX_VALUE : last + 1;
    rows.stream()
        .collect(groupingBy(row -> clause.isPartitioned() ? row.k() : 0))
        .values()
        .forEach(this::scan);
  }

  private void scan(List<Event> rows) {
    boolean showsUnmatched = clause.output() == Output.ALL_ROWS_PER_MATCH_WITH_UNMATCHED_ROWS;
    boolean waitsForEarlier =
        clause.skip() != Skip.TO_NEXT_ROW || clause.numbers() || showsUnmatched;
    long time = 0;
    int number = 0;
    int covered = -1;
    for (int start = 0; start < rows.size(); ) {
      Search search = new Search(clause, rows, start, givesUpAt);
      time = waitsForEarlier ? Math.max(time, search.decidedAt) : search.decidedAt;
      Mapping match = search.match;
      if (match == null || time > clockStopsAt) {
        if (showsUnmatched && start > covered && time <= clockStopsAt) {
          int width = clause.measures().size() + (clause.numbers() ? 1 : 0);
          add(time, rows.get(start), Collections.nCopies(width, null));
        }
        start++;
      } else {
        give(time, rows.get(start), match, ++number);
        covered = Math.max(covered, start + match.steps().size() - 1);
        start = match.steps().isEmpty() ? start + 1 : resumption(match, start);
      }
    }
  }

  private int resumption(Mapping match, int start) {
    List<Integer> targets = match.indexes(clause.skipTo().variables());
    int next =
        switch (clause.skip()) {
          case PAST_LAST_ROW -> match.steps().getLast().index() + 1;
          case TO_NEXT_ROW -> start + 1;
          case TO_FIRST -> targets.isEmpty() ? start : targets.get(0);
          case TO_LAST -> targets.isEmpty() ? start : targets.getLast();
        };
    hasFailed |= next == start;
    return Math.max(next, start + 1);
  }

  private void give(long time, Event first, Mapping match, int number) {
    if (clause.output() == Output.ONE_ROW_PER_MATCH
        || (match.steps().isEmpty()
            && clause.output() != Output.ALL_ROWS_PER_MATCH_OMIT_EMPTY_MATCHES)) {
      add(time, first, measures(match, match, number));
      return;
    }
    for (int i = 0; i < match.steps().size(); i++) {
      Mapping.Step step = match.steps().get(i);
      if (!step.isExcluded()) {
        add(time, match.partition().get(step.index()), measures(match.first(i + 1), match, number));
      }
    }
  }

  private List<@Nullable Double> measures(Mapping running, Mapping whole, int number) {
    List<@Nullable Double> values = new ArrayList<>();
    for (Measure measure : clause.measures()) {
      values.add(measure.term().value().apply(measure.isFinal() ? whole : running));
    }
    if (clause.numbers()) {
      values.add((double) number);
    }
    return values;
  }

  private void add(long time, Event row, List<@Nullable Double> measures) {
    List<@Nullable Double> values = new ArrayList<>();
    if (clause.isPartitioned()) {
      values.add(row.get("k"));
    }
    if (clause.output() != Output.ONE_ROW_PER_MATCH) {
      values.add(row.get("bit"));
    }
    values.addAll(measures);
    results.add(new Result(time, values));
  }
}
