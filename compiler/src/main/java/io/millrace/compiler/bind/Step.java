package io.millrace.compiler.bind;

import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Plan;
import io.millrace.grammar.tree.Span;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/**
 * Adds to a plan the columns that a subquery, or a function with OVER, stands for. It waits until
 * GROUP BY has been placed, which may replace its operands.
 */
record Step(Span span, List<Expr> operands, BiFunction<Plan, List<Expr>, Plan> builder) {
  Plan attach(Plan plan) {
    return builder.apply(plan, operands);
  }

  Step mapOperands(UnaryOperator<Expr> change) {
    return new Step(span, operands.stream().map(change).toList(), builder);
  }
}
