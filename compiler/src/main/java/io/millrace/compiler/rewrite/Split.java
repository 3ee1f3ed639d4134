package io.millrace.compiler.rewrite;

import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Symbol;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** A condition's conjuncts: those that can be tried earlier, and the rest. */
record Split(List<Expr> moved, List<Expr> kept) {
  /**
   * For a place that has the same rows. What can fail does not overtake a conjunct that may guard
   * it.
   */
  static Split sameRows(Expr condition, Predicate<Expr> fits) {
    Split split = new Split(new ArrayList<>(), new ArrayList<>());
    for (Expr conjunct : Form.conjuncts(condition)) {
      boolean moves = fits.test(conjunct) && (split.kept.isEmpty() || !conjunct.canFail());
      (moves ? split.moved : split.kept).add(conjunct);
    }
    return split;
  }

  /** For a place that has more rows, or has them at other times, and has only these columns. */
  static Split moreRows(Expr condition, Collection<Symbol> columns) {
    Set<Symbol> present = new HashSet<>(columns);
    return sameRows(
        condition,
        conjunct ->
            !conjunct.canFail()
                && !conjunct.isVolatile()
                && present.containsAll(conjunct.symbols()));
  }
}
