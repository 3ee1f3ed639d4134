package io.millrace.compiler.lower;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.compiler.bind.BoundQuery;
import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Extent;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Net;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Ranking;
import io.millrace.compiler.plan.Scan;
import io.millrace.compiler.plan.Sort;
import io.millrace.compiler.plan.ToStream;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Union;
import io.millrace.compiler.plan.Unnest;
import io.millrace.grammar.tree.QueryExpression.StreamOperator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.CRC32C;

/** A query with its final plans, and what the engine needs to know about them. */
public record PhysicalQuery(BoundQuery bound, Plan logical, Plan plan) {
  public static PhysicalQuery of(BoundQuery bound, Plan logical) {
    return new PhysicalQuery(bound, logical, Lowering.lower(logical));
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
                && !changes.isWhole()
                && changes.differenceUsing().isEmpty());
    return !keepsNothing || plan.inputs().stream().anyMatch(PhysicalQuery::needsOrder);
  }

  /** What is derived from a table is brought up to date only as an instant closes. */
  private static boolean isRefreshed(Plan table) {
    return Traits.sources(table).stream().anyMatch(source -> source.refresh() > 0)
        && table.all().stream()
            .anyMatch(
                part ->
                    part instanceof Aggregation
                        || part instanceof Net
                        || part instanceof Sort
                        || part instanceof Ranking);
  }

  public boolean hasTimeWindow() {
    return plan.all().stream()
        .map(Traits::extentOf)
        .anyMatch(extent -> !extent.equals(Extent.UNBOUNDED) && !extent.equals(Extent.NOW));
  }

  /** Each covers an operator and all below it, so it changes when the operator's state would. */
  public static List<String> fingerprints(List<Plan> operators) {
    IdentityHashMap<Plan, String> known = new IdentityHashMap<>();
    return operators.stream().map(operator -> fingerprint(operator, known)).toList();
  }

  private static String fingerprint(Plan plan, IdentityHashMap<Plan, String> known) {
    String found = known.get(plan);
    if (found == null) {
      StringBuilder text = new StringBuilder(plan.describe());
      plan.outputs().forEach(symbol -> text.append('\n').append(symbol.column()));
      plan.inputs().forEach(input -> text.append('\n').append(fingerprint(input, known)));
      CRC32C sum = new CRC32C();
      sum.update(text.toString().getBytes(UTF_8));
      found = Long.toHexString(sum.getValue());
      known.put(plan, found);
    }
    return found;
  }
}
