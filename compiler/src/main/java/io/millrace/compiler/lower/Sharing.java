package io.millrace.compiler.lower;

import io.millrace.compiler.plan.AggregateCall;
import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.Scan;
import io.millrace.compiler.plan.Traits;
import io.millrace.runtime.operator.Emit;
import io.millrace.runtime.operator.Summary;
import java.util.List;

/** Says whether queries of one template can share the totals of their first operator. */
public final class Sharing {
  private Sharing() {}

  /** Whether that is a {@link Summary} of the only input, and a row has no other effect. */
  public static boolean startsWithSummary(Template template) {
    List<Plan> parts = template.plan().all();
    if (template.emit() != Emit.FINAL || parts.stream().anyMatch(p -> p.inputs().size() > 1)) {
      return false;
    }
    int place = parts.size() - 1;
    if (!(parts.get(place--) instanceof Scan scan)
        || !Traits.grows(scan)
        || Traits.isTimeless(scan)) {
      return false;
    }
    while (place >= 0 && isPure(parts.get(place))) {
      place--;
    }
    return place >= 0 && parts.get(place) instanceof Aggregation groups && sumsUpSlices(groups);
  }

  private static boolean isPure(Plan plan) {
    return (plan instanceof Filter || plan instanceof Project)
        && plan.expressions().stream().noneMatch(expr -> expr.canFail() || expr.isVolatile());
  }

  /** Accumulators that are objects cannot be copied as they are. */
  private static boolean sumsUpSlices(Aggregation groups) {
    boolean hasSlices =
        groups.algorithm() instanceof Aggregation.Slices slices
            ? slices.extent().slides()
            : Traits.windowing(groups) instanceof Reporting.Hop;
    return hasSlices
        && groups.calls().stream().map(AggregateCall::way).allMatch(AggregateCall.Way::isPacked);
  }
}
