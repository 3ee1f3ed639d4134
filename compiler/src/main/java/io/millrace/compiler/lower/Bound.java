package io.millrace.compiler.lower;

import static java.util.stream.Collectors.joining;

import io.millrace.compiler.plan.AggregateCall;
import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Distinct;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Extent;
import io.millrace.compiler.plan.IntervalWindow;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Match;
import io.millrace.compiler.plan.Net;
import io.millrace.compiler.plan.Numbering;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.RangeWindow;
import io.millrace.compiler.plan.Ranking;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.RowsWindow;
import io.millrace.compiler.plan.Sample;
import io.millrace.compiler.plan.SetOperation;
import io.millrace.compiler.plan.Shortlist;
import io.millrace.compiler.plan.Sort;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Throttle;
import io.millrace.compiler.plan.ToStream;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.ValueWindow;
import io.millrace.compiler.plan.Watch;
import io.millrace.runtime.pattern.Rules;
import io.millrace.runtime.program.StreamDefinition;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What bounds the state of a physical operator.
 *
 * @param warning null unless the state grows for ever
 */
public record Bound(String text, @Nullable String warning) {
  /** Null if the operator keeps nothing. */
  public static @Nullable Bound of(Plan plan) {
    if (plan instanceof RangeWindow window) {
      Extent extent = window.extent();
      return by(
          "the rows of "
              + (extent.isInstant()
                  ? "one instant"
                  : extent.isBounded() ? extent.range() : extent.slide()));
    } else if (plan instanceof RowsWindow window) {
      return by(
          rows(window.rows(), window.partition())
              + (window.extent().isBounded() ? ", for " + window.extent().range() : ""));
    } else if (plan instanceof Reporting window) {
      return by(
          window.windowing() instanceof Reporting.Every
              ? "one row" + forEach(window.partition())
              : "the rows of the open windows");
    } else if (plan instanceof IntervalWindow window) {
      return by("each row until " + window.end());
    } else if (plan instanceof ValueWindow window) {
      return by("the rows in the window" + forEach(window.partition()));
    } else if (plan instanceof Match match) {
      return match(match);
    } else if (plan instanceof Throttle throttle) {
      return by("the keys of " + throttle.range());
    } else if (plan instanceof Sample sample) {
      return by("the changes of " + sample.every());
    } else if (plan instanceof Aggregation groups) {
      return aggregation(groups);
    } else if (plan instanceof Join join) {
      return join(join);
    } else if (plan instanceof Ranking top && top.limit() != null && Traits.grows(top.input())) {
      return by(rows(top.limit(), top.partition()));
    } else if (plan instanceof Shortlist top) {
      return by(rows(top.limit(), top.partition()));
    } else if (plan instanceof Net || plan instanceof Sort) {
      return by("the rows of one instant");
    } else if (plan instanceof Watch watch) {
      return watch.isTimed() && !watch.extent().slides()
          ? by("the times of " + watch.extent().range())
          : null;
    } else if (plan instanceof ToStream toStream) {
      return toStream.isWhole()
          ? holding("RSTREAM", "the rows", plan)
          : toStream.differenceUsing().isEmpty()
              ? null
              : holding("DIFFERENCE USING", "the keys", plan);
    }
    boolean keepsRows =
        plan instanceof Distinct
            || plan instanceof SetOperation
            || plan instanceof Numbering
            || plan instanceof Ranking;
    return keepsRows
        ? holding(
            plan instanceof Distinct
                ? "DISTINCT"
                : plan instanceof Ranking ? "a ranking" : plan.describe(),
            "the rows",
            plan)
        : null;
  }

  private static Bound by(String text) {
    return new Bound(text, null);
  }

  private static String rows(Expr count, List<Symbol> partition) {
    return count + (count.toString().equals("1") ? " row" : " rows") + forEach(partition);
  }

  private static String forEach(List<Symbol> keys) {
    return keys.isEmpty()
        ? ""
        : keys.stream().map(Symbol::name).collect(joining(", ", " for each ", ""));
  }

  private static Bound aggregation(Aggregation groups) {
    String each = forEach(groups.keys());
    if (groups.algorithm() instanceof Aggregation.Slices slices) {
      return by("the slices of " + slices.extent().range() + each);
    } else if (groups.algorithm() instanceof Aggregation.Windows && !groups.keepsRunningTotals()) {
      return by("the totals of the open windows" + each);
    } else if (groups.algorithm() instanceof Aggregation.Queues queues) {
      return queues.limit() == null
          ? holding("GROUP BY", "the rows", groups)
          : by(rows(queues.limit(), groups.keys()));
    }
    boolean keepsValues =
        groups.calls().stream().anyMatch(call -> call.distinct() || grows(call.way()));
    if (keepsValues) {
      return holding("an aggregate", "the values", groups);
    }
    return groups.keys().isEmpty()
            || groups.grouping() == io.millrace.runtime.operator.Aggregation.Grouping.FRAMES
        ? by("one row" + each)
        : holding("GROUP BY", "the groups", groups);
  }

  private static boolean grows(AggregateCall.Way way) {
    return !way.isPacked() && !way.add().isUsers() && way.remove() != null;
  }

  /** Without a time limit, a match that can skip rows may wait for ever. */
  private static Bound match(Match match) {
    boolean isTimed = match.rules().limit() != Rules.Limit.NONE;
    String past =
        match.rules().keepsPartitions() ? ", and one row" + forEach(match.partition()) : "";
    if (!isTimed && match.rules().skipsRows()) {
      return new Bound(
          "UNBOUNDED: the partial matches",
          "a partial match that skips rows is kept for ever, so its state grows without bound; add WITHIN after PATTERN (...), such as WITHIN 1 HOUR");
    }
    return by(
        "the partial matches"
            + (isTimed ? " of " + match.span() : forEach(match.partition()))
            + past);
  }

  private static Bound join(Join join) {
    if (join.isLookup()) {
      return holding("a lookup", "the rows", "its right side", List.of(join.right()));
    } else if (!join.isOfRelations()) {
      return by(
          join.mode() instanceof Join.Within within
              ? "the rows of " + within.reach()
              : "the rows that have not ended");
    }
    Bound bound = holding("a join", "the rows", "both sides", join.inputs());
    for (int side = 0; side < 2 && bound.warning != null; side++) {
      List<StreamDefinition> others = Traits.sources(join.inputs().get(1 - side));
      if (Traits.grows(join.inputs().get(side))
          && others.stream().noneMatch(source -> source.kind() == StreamDefinition.Kind.STREAM)) {
        String name = others.get(0).name();
        return new Bound(
            bound.text,
            "each change of %s revises every row that %s ever had; to read it as it stands at each row's time, write JOIN %s FOR SYSTEM_TIME AS OF ELEMENT_TIME"
                .formatted(name, endless(join.inputs().get(side)), name));
      }
    }
    return bound;
  }

  private static Bound holding(String who, String what, Plan plan) {
    return holding(who, what, "its input", plan.inputs());
  }

  private static Bound holding(String who, String what, String whose, List<Plan> inputs) {
    String stream =
        inputs.stream().map(Bound::endless).filter(Objects::nonNull).findFirst().orElse(null);
    return stream == null
        ? by(what + " of " + whose)
        : new Bound(
            "UNBOUNDED: " + what + " of " + stream,
            "%s keeps %s of %s for ever, so its state grows without bound; add a window, such as %s [RANGE 1 HOUR]"
                .formatted(who, what, stream, stream));
  }

  /** A stream whose rows never leave this plan; null if there is none. */
  private static @Nullable String endless(Plan plan) {
    boolean isCut =
        plan instanceof RowsWindow
            || plan instanceof IntervalWindow
            || plan instanceof ValueWindow
            || (plan instanceof Join join && join.mode() == Join.Plain.CLIP)
            || (plan instanceof Reporting && !Traits.grows(plan))
            || (plan instanceof RangeWindow window && window.extent().isBounded())
            || (plan instanceof Ranking top && top.limit() != null)
            || (plan instanceof Aggregation groups
                && (groups.keys().isEmpty()
                    || !(groups.algorithm() instanceof Aggregation.Running
                        || groups.algorithm().equals(new Aggregation.Queues(null)))));
    if (isCut && !Traits.grows(plan)) {
      return null;
    } else if (Traits.grows(plan)) {
      return Traits.sources(plan).stream()
          .filter(source -> source.kind() != StreamDefinition.Kind.TABLE)
          .map(StreamDefinition::name)
          .findFirst()
          .orElse(null);
    }
    return plan.inputs().stream()
        .map(Bound::endless)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }
}
