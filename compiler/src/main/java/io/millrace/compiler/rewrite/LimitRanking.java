package io.millrace.compiler.rewrite;

import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Ranking;
import io.millrace.compiler.plan.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a ranking the limit that a filter on its rank implies, so that it tracks only the top. */
@SuppressWarnings("ReferenceEquality")
final class LimitRanking implements Rule {
  @Override
  public Plan apply(Plan plan) {
    if (plan instanceof Filter filter
        && filter.input() instanceof Ranking ranking
        && ranking.limit() == null) {
      Symbol rank = ranking.rank();
      List<Expr> conjuncts = Form.conjuncts(filter.condition());
      for (Expr conjunct : conjuncts) {
        Expr limit = rank == null ? null : limit(conjunct, rank.ref());
        if (limit != null) {
          boolean isAll = !Form.is(conjunct, Form.Op.EQUAL) || limit.equals(Expr.Constant.of(1));
          return Filter.of(
              ranking.with(limit, rank),
              conjuncts.stream().filter(other -> other != conjunct || !isAll).toList());
        }
      }
    }
    return plan;
  }

  private static @Nullable Expr limit(Expr conjunct, Expr rank) {
    boolean isStrict = Form.is(conjunct, Form.Op.LESS);
    if ((isStrict || Form.is(conjunct, Form.Op.AT_MOST) || Form.is(conjunct, Form.Op.EQUAL))
        && conjunct.operands().get(0).equals(rank)) {
      Expr bound = conjunct.operands().get(1);
      if (bound instanceof Expr.Constant constant
          && constant.value() instanceof Long most
          && most > (isStrict ? 1 : 0)) {
        return Expr.Constant.of(isStrict ? most - 1 : most);
      }
      return bound instanceof Expr.Parameter && !isStrict ? bound : null;
    }
    return null;
  }
}
