package io.millrace.compiler.state;

import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Distinct;
import io.millrace.compiler.plan.Entries;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.IntervalWindow;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Match;
import io.millrace.compiler.plan.Net;
import io.millrace.compiler.plan.Numbering;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.RangeWindow;
import io.millrace.compiler.plan.Ranking;
import io.millrace.compiler.plan.Relay;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.RowsWindow;
import io.millrace.compiler.plan.Sample;
import io.millrace.compiler.plan.SetOperation;
import io.millrace.compiler.plan.Shortlist;
import io.millrace.compiler.plan.Sort;
import io.millrace.compiler.plan.Tap;
import io.millrace.compiler.plan.Throttle;
import io.millrace.compiler.plan.ToStream;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Union;
import io.millrace.compiler.plan.Unnest;
import io.millrace.compiler.plan.ValueWindow;
import io.millrace.compiler.plan.Verdict;
import io.millrace.compiler.plan.Watch;
import io.millrace.runtime.pattern.Rules;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What each part of a plan does to its rows, as values that {@link Meanings} can fingerprint. */
final class Effects {
  private Effects() {}

  /** What decides which rows come out; empty if they are those that go in. */
  static List<?> of(Plan plan) {
    if (plan instanceof Filter filter) {
      return List.of("filter", filter.condition());
    } else if (plan instanceof Project project) {
      Set<Expr> failing = failing(project.expressions().stream());
      return failing.isEmpty() ? List.of() : List.of("evaluate", failing);
    } else if (plan instanceof Aggregation groups) {
      return List.of(
          "aggregate", Set.copyOf(groups.keys()), groups.grouping(), algorithm(groups.algorithm()));
    } else if (plan instanceof Join join) {
      Set<?> keys =
          join.keys().stream()
              .map(key -> List.of(key.left(), key.right(), key.matchesNull()))
              .collect(Collectors.toSet());
      Object mode =
          join.mode() instanceof Join.Within within
              ? List.of(within.reach(), within.inclusive(), within.after())
              : join.mode();
      return List.of("join", join.kind(), keys, join.condition(), join.mark() != null, mode);
    } else if (plan instanceof Match match) {
      return pattern(match);
    } else if (plan instanceof Unnest unnest) {
      return List.of("unnest", unnest.array(), unnest.condition(), unnest.keepsEmpty());
    } else if (plan instanceof Ranking top) {
      return Arrays.asList(
          "rank",
          Set.copyOf(top.partition()),
          top.order(),
          top.ties(),
          top.input().outputs(),
          top.measure(),
          top.limit(),
          top.rank() != null);
    } else if (plan instanceof Shortlist top) {
      return Arrays.asList(
          "shortlist",
          Set.copyOf(top.partition()),
          top.order(),
          top.limit(),
          top.hop(),
          top.extent());
    } else if (plan instanceof Sort sort) {
      return sort.keys().isEmpty() ? List.of() : List.of("sort", sort.keys());
    } else if (plan instanceof Net net) {
      return net.begins() ? List.of("begin") : List.of();
    } else if (plan instanceof Verdict verdict) {
      return List.of("verdict", verdict.end(), verdict.isFinal());
    } else if (plan instanceof Sample sample) {
      return List.of("sample", sample.every(), sample.reports());
    } else if (plan instanceof Watch || plan instanceof Relay || plan instanceof Tap) {
      return List.of();
    }
    List<?> window = window(plan);
    return window.isEmpty() ? ofWholeRows(plan) : window;
  }

  private static List<?> window(Plan plan) {
    return switch (plan) {
      case RangeWindow window -> List.of("range", window.extent());
      case RowsWindow window ->
          List.of(
              "rows",
              Set.copyOf(window.partition()),
              window.rows(),
              window.rowSlide(),
              window.extent());
      case IntervalWindow window -> List.of("until", window.end());
      case ValueWindow window -> {
        Object measure =
            window.measure() instanceof ValueWindow.Above above
                ? List.of(above.value(), above.floor())
                : ((ValueWindow.Instants) window.measure()).count();
        yield List.of("value", Set.copyOf(window.partition()), measure);
      }
      case Throttle throttle ->
          List.of("throttle", Set.copyOf(throttle.partition()), throttle.range());
      case Reporting window ->
          List.of("report", window.windowing(), Set.copyOf(window.partition()), window.emit());
      default -> List.of();
    };
  }

  /** Where rows are compared, every column counts. */
  private static List<?> ofWholeRows(Plan plan) {
    return switch (plan) {
      case ToStream change -> {
        boolean compares = !change.isWhole() && !Traits.grows(change.input());
        yield List.of(
            change.operator(),
            Set.copyOf(change.differenceUsing()),
            change.isEarly(),
            compares ? Set.copyOf(plan.outputs()) : Set.of());
      }
      case Distinct _ -> List.of("distinct", Set.copyOf(plan.outputs()));
      case SetOperation operation ->
          List.of(
              "set", operation.intersects(), operation.keepsCopies(), Set.copyOf(plan.outputs()));
      case Numbering numbering -> List.of("number", Set.copyOf(numbering.input().outputs()));
      case Entries _, Union _ -> List.of(plan instanceof Union ? "union" : "entries");
      default -> throw new IllegalStateException(plan.describe() + " has no fingerprint");
    };
  }

  private static List<?> algorithm(Aggregation.Algorithm algorithm) {
    if (algorithm instanceof Aggregation.Running running) {
      return Arrays.asList("running", running.every());
    } else if (algorithm instanceof Aggregation.Slices slices) {
      return List.of("slices", slices.extent());
    } else if (algorithm instanceof Aggregation.Queues queues) {
      return Arrays.asList("queues", queues.limit());
    }
    Aggregation.Windows windows = (Aggregation.Windows) algorithm;
    return List.of("windows", windows.windowing(), windows.emit(), windows.anyOrder());
  }

  private static List<?> pattern(Match match) {
    Rules rules = match.rules();
    List<?> variables =
        match.variables().stream()
            .map(variable ->
                List.of(
                    variable.admits(),
                    variable.test(),
                    failing(variable.updates().values().stream())))
            .toList();
    return List.of(
        "match",
        Set.copyOf(match.partition()),
        match.states(),
        match.span(),
        variables,
        match.links(),
        rules.skip(),
        rules.skipVariables(),
        rules.limit(),
        rules.skipsRows(),
        rules.output(),
        rules.numbers(),
        rules.keepsPartitions());
  }

  /** A row on which one of these fails is dropped. */
  static Set<Expr> failing(Stream<Expr> expressions) {
    return expressions.filter(Expr::canFail).collect(Collectors.toSet());
  }
}
