package io.millrace.compiler.rewrite;

import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Traits;
import io.millrace.grammar.tree.From;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Orders inner joins so that each has an equality to hash on, where the written order has not. */
@SuppressWarnings("ReferenceEquality")
final class ReorderJoins implements Rule {
  @Override
  public Plan apply(Plan plan) {
    if (!isFree(plan)) {
      return plan;
    }
    List<Plan> sides = new ArrayList<>();
    List<Expr> conjuncts = new ArrayList<>();
    int crossJoins = flatten(plan, sides, conjuncts);
    if (crossJoins == 0) {
      return plan;
    }
    Plan first =
        sides.stream().filter(side -> !Traits.isStatic(side)).findFirst().orElse(sides.get(0));
    List<Plan> waiting = new ArrayList<>(sides);
    waiting.removeIf(side -> side == first);
    Plan joined = first;
    while (!waiting.isEmpty()) {
      Plan left = joined;
      int next =
          IntStream.range(0, waiting.size())
              .filter(i -> connects(conjuncts, left, waiting.get(i)))
              .findFirst()
              .orElse(-1);
      crossJoins -= next < 0 ? 1 : 0;
      Join pairs =
          Join.of(
              left, waiting.remove(Math.max(0, next)), From.Join.Kind.INNER, Expr.Constant.TRUE);
      Split split =
          waiting.isEmpty()
              ? new Split(List.copyOf(conjuncts), List.of())
              : Split.moreRows(Form.and(conjuncts), pairs.outputs());
      joined = pairs.with(List.of(), Form.and(split.moved()));
      conjuncts.retainAll(split.kept());
    }
    return crossJoins > 0 ? joined : plan;
  }

  /** A lookup in a relation has its place, since it reads the relation at its left side's time. */
  private static boolean isFree(Plan plan) {
    return plan instanceof Join join
        && join.isInner()
        && !join.condition().isVolatile()
        && (join.isOfRelations() || (join.isLookup() && Traits.isStatic(join.right())));
  }

  /** Returns the number of joins that have no equality. */
  private static int flatten(Plan plan, List<Plan> sides, List<Expr> conjuncts) {
    if (!isFree(plan)) {
      sides.add(plan);
      return 0;
    }
    Join join = (Join) plan;
    int crossJoins =
        flatten(join.left(), sides, conjuncts) + flatten(join.right(), sides, conjuncts);
    List<Expr> own = Form.conjuncts(join.condition());
    conjuncts.addAll(own);
    return crossJoins + (connects(own, join.left(), join.right()) ? 0 : 1);
  }

  private static boolean connects(List<Expr> conjuncts, Plan left, Plan right) {
    return conjuncts.stream()
        .anyMatch(conjunct -> FindJoinKeys.sides(conjunct, left, right) != null);
  }
}
