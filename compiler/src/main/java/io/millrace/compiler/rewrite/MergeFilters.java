package io.millrace.compiler.rewrite;

import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Plan;
import java.util.List;

/** Makes one filter of two. */
final class MergeFilters implements Rule {
  @Override
  public Plan apply(Plan plan) {
    return plan instanceof Filter upper && upper.input() instanceof Filter lower
        ? new Filter(lower.input(), Form.and(List.of(lower.condition(), upper.condition())))
        : plan;
  }
}
