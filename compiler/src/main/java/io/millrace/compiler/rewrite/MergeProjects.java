package io.millrace.compiler.rewrite;

import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Symbol;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Makes one projection of two, unless that would repeat some work or hide a failure. */
final class MergeProjects implements Rule {
  @Override
  public Plan apply(Plan plan) {
    if (!(plan instanceof Project upper)) {
      return plan;
    }
    if (upper.isIdentity()) {
      return upper.input();
    }
    if (!(upper.input() instanceof Project lower)) {
      return plan;
    }
    Map<Symbol, Integer> uses = new HashMap<>();
    upper.expressions().forEach(expr -> count(expr, uses));
    Set<Expr> whole = new HashSet<>(upper.expressions());
    for (Map.Entry<Symbol, Expr> assignment : lower.assignments().entrySet()) {
      Expr value = assignment.getValue();
      if ((!value.isTrivial() && uses.getOrDefault(assignment.getKey(), 0) > 1)
          || (value.canFail() && !whole.contains(assignment.getKey().ref()))) {
        return plan;
      }
    }
    return upper
        .mapExpressions(expr -> expr.substitute(lower.assignments()))
        .withInput(lower.input());
  }

  private static void count(Expr expr, Map<Symbol, Integer> uses) {
    if (expr instanceof Expr.Ref ref) {
      uses.merge(ref.symbol(), 1, Integer::sum);
    }
    expr.operands().forEach(operand -> count(operand, uses));
  }
}
