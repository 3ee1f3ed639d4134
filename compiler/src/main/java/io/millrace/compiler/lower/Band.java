package io.millrace.compiler.lower;

import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Gap;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Symbol;
import java.util.List;
import java.util.Optional;

/**
 * How far a column of a join's right side can be below and above one of its left, as in {@code b.x
 * BETWEEN a.x - 1 AND a.x + 2}.
 */
public record Band(Symbol left, Symbol right, long below, long above) {
  /**
   * Empty where an equality narrows the search already, or where something else can fail on the
   * pairs that would be passed over.
   */
  public static Optional<Band> of(Join join) {
    List<Expr> conjuncts = Form.conjuncts(join.condition());
    if (join.keys().stream().anyMatch(key -> !key.matchesNull())
        || conjuncts.stream().anyMatch(each -> each.canFail() && Gap.of(each).isEmpty())) {
      return Optional.empty();
    }
    List<Gap> gaps = Gap.of(join.condition());
    return gaps.stream()
        .filter(up ->
            join.left().outputs().contains(up.from()) && join.right().outputs().contains(up.to()))
        .flatMap(up ->
            gaps.stream()
                .filter(down -> down.from().equals(up.to()) && down.to().equals(up.from()))
                .map(down -> new Band(up.from(), up.to(), down.most(), up.most())))
        .findFirst();
  }
}
