package io.millrace.compiler.lower;

import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.Scan;
import io.millrace.compiler.plan.Traits;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.value.Ticks;

/**
 * Lets TUMBLE and HOP aggregate their rows as they come, where the aggregates need no order. That
 * spares the stream its reordering only if every row with a time goes that way.
 */
final class AnyOrder {
  /** With more slices open at once, they would cost more than the rows that they spare. */
  private static final int MAX_OPEN_SLICES = 64;

  private AnyOrder() {}

  static Plan apply(Plan plan) {
    Plan marked = mark(plan);
    return holdsFor(marked) ? marked : plan;
  }

  /** Whether it has rows with a time, and takes them all in any order. */
  static boolean holdsFor(Plan plan) {
    return !Traits.isTimeless(plan) && isCovered(plan);
  }

  private static boolean isCovered(Plan plan) {
    if (plan instanceof Aggregation groups && groups.takesAnyOrder()) {
      return true;
    }
    return plan instanceof Scan scan
        ? scan.source().isTimeless()
        : plan.inputs().stream().allMatch(AnyOrder::isCovered);
  }

  private static Plan mark(Plan plan) {
    return plan instanceof Aggregation groups
            && groups.algorithm() instanceof Aggregation.Windows windows
            && windows.windowing() instanceof Reporting.Hop hop
            && hop.admitsAll()
            && isOrderless(groups.input())
            && Traits.sources(groups).stream()
                .allMatch(source -> source.isTimeless() || suits(source, hop))
        ? groups.inAnyOrder()
        : plan.mapInputs(AnyOrder::mark);
  }

  private static boolean isOrderless(Plan rows) {
    return !PhysicalQuery.needsOrder(rows)
        && rows.all().stream()
            .flatMap(part -> part.expressions().stream())
            .noneMatch(expr -> expr.contains(Form.SEQUENCE::equals));
  }

  private static boolean suits(StreamDefinition source, Reporting.Hop hop) {
    Long lateness = source.lateness();
    return source.timing() == StreamDefinition.Timing.EVENT
        && lateness != null
        && lateness > 0
        && hop.every().count() instanceof Expr.Constant every
        && every.value() instanceof Number count
        && lateness / MAX_OPEN_SLICES
            <= Ticks.times(count.longValue(), hop.every().unit().getDuration().toNanos());
  }
}
