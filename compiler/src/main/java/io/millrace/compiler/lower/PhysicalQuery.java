package io.millrace.compiler.lower;

import io.millrace.compiler.bind.BoundQuery;
import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Extent;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.IntervalWindow;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Match;
import io.millrace.compiler.plan.Net;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Ranking;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.Sample;
import io.millrace.compiler.plan.Scan;
import io.millrace.compiler.plan.Sort;
import io.millrace.compiler.plan.ToStream;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Union;
import io.millrace.compiler.plan.Unnest;
import io.millrace.grammar.tree.QueryExpression.StreamOperator;
import io.millrace.runtime.operator.Emit;
import io.millrace.runtime.pattern.Rules;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.program.StreamDefinition;
import java.util.Objects;
import java.util.Optional;

/** A query with its final plans, and what the engine needs to know about them. */
public record PhysicalQuery(BoundQuery bound, Plan logical, Plan plan) {
  public static PhysicalQuery of(BoundQuery bound, Plan logical) {
    Plan plan = Lowering.lower(logical);
    return new PhysicalQuery(
        bound, logical, bound.emit() == Emit.FINAL ? AnyOrder.apply(plan) : plan);
  }

  /** One at most. A query that waits for the end of its input does not run for ever. */
  public Optional<String> warning() {
    return plan.all().stream()
            .anyMatch(
                part -> part instanceof ToStream end && end.operator() == StreamOperator.AT_END)
        ? Optional.empty()
        : plan.all().stream()
            .map(Bound::of)
            .filter(Objects::nonNull)
            .map(Bound::warning)
            .filter(Objects::nonNull)
            .reduce((upper, lower) -> lower);
  }

  public boolean needsOrder() {
    return needsOrder(plan);
  }

  public QueryDefinition.Delivery delivery() {
    if (!needsOrder()) {
      return QueryDefinition.Delivery.UNORDERED;
    } else if (AnyOrder.holdsFor(plan)) {
      return QueryDefinition.Delivery.AHEAD;
    }
    boolean hasEventTime =
        Traits.sources(plan).stream()
            .anyMatch(source -> source.timing() == StreamDefinition.Timing.EVENT);
    return bound.emit() != Emit.FINAL && hasEventTime && takesAnyOrder(logical)
        ? QueryDefinition.Delivery.AHEAD
        : QueryDefinition.Delivery.ORDERED;
  }

  /** Whether every row with a time goes straight into a window that stragglers can change. */
  private static boolean takesAnyOrder(Plan plan) {
    if (plan instanceof Reporting window) {
      return (window.emit() != Emit.FINAL || window.windowing() instanceof Reporting.Every)
          && !needsOrder(window.input());
    }
    return plan instanceof Scan scan
        ? scan.source().isTimeless()
        : plan.inputs().stream().allMatch(PhysicalQuery::takesAnyOrder);
  }

  public boolean detectsAbsence() {
    return plan.all().stream()
        .anyMatch(part ->
            (part instanceof ToStream lost && lost.operator() == StreamOperator.DSTREAM)
                || (part instanceof Join join
                    && join.mode() instanceof Join.Within
                    && !join.isInner())
                || (part instanceof Match match && match.rules().limit() == Rules.Limit.DURATION)
                || Traits.windowing(part) instanceof Reporting.Session
                || Traits.windowing(part) instanceof Reporting.Every);
  }

  static boolean needsOrder(Plan plan) {
    if (plan instanceof Join join) {
      return !join.isLookup()
          || !Traits.isStatic(join.right())
          || needsOrder(join.left())
          || isRefreshed(join.right());
    }
    boolean keepsNothing =
        plan instanceof Scan
            || plan instanceof Filter
            || plan instanceof Project
            || plan instanceof Unnest
            || plan instanceof Union
            || (plan instanceof ToStream changes
                && !changes.isEarly()
                && !changes.isWhole()
                && changes.differenceUsing().isEmpty());
    return !keepsNothing || plan.inputs().stream().anyMatch(PhysicalQuery::needsOrder);
  }

  /** What is derived from a table is brought up to date only as an instant closes. */
  private static boolean isRefreshed(Plan table) {
    return Traits.sources(table).stream().anyMatch(source -> source.refresh() > 0)
        && table.all().stream()
            .anyMatch(part ->
                part instanceof Aggregation
                    || part instanceof Net
                    || part instanceof Sort
                    || part instanceof Ranking);
  }

  public boolean hasTimeWindow() {
    return plan.all().stream().anyMatch(PhysicalQuery::keepsTime);
  }

  private static boolean keepsTime(Plan plan) {
    Extent extent = Traits.extentOf(plan);
    return (!extent.equals(Extent.UNBOUNDED) && !extent.isInstant())
        || Traits.windowing(plan) != null
        || plan instanceof IntervalWindow
        || (plan instanceof Match match && match.rules().limit() != Rules.Limit.NONE)
        || plan instanceof Sample
        || (plan instanceof Join join && join.mode() instanceof Join.Within);
  }
}
