package io.millrace.compiler.rewrite;

import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Plan;
import java.util.List;

/** Moves a filter into a join's condition, and what reads one side alone to that side. */
final class PushFilterIntoJoin implements Rule {
  @Override
  public Plan apply(Plan plan) {
    if (plan instanceof Filter filter && filter.input() instanceof Join join) {
      if (join.isInner()) {
        return join.with(join.keys(), Form.and(List.of(join.condition(), filter.condition())));
      } else if (join.keepsUnmatchedLeft() && join.keepsUnmatchedRight()) {
        return plan;
      }
      boolean left = join.keepsUnmatchedLeft();
      Split split = Split.moreRows(filter.condition(), side(join, left).outputs());
      return split.moved().isEmpty()
          ? plan
          : Filter.of(filterSide(join, left, split.moved()), split.kept());
    } else if (plan instanceof Join join) {
      for (boolean left : List.of(true, false)) {
        Split split = Split.moreRows(join.condition(), side(join, left).outputs());
        if (!split.moved().isEmpty()
            && !(left ? join.keepsUnmatchedLeft() : join.keepsUnmatchedRight())) {
          return filterSide(join, left, split.moved()).with(join.keys(), Form.and(split.kept()));
        }
      }
    }
    return plan;
  }

  private static Plan side(Join join, boolean left) {
    return left ? join.left() : join.right();
  }

  private static Join filterSide(Join join, boolean left, List<Expr> conjuncts) {
    Plan filtered = Filter.of(side(join, left), conjuncts);
    return left ? join.with(filtered, join.right()) : join.with(join.left(), filtered);
  }
}
