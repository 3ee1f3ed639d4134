package io.millrace.compiler.cut;

import static java.util.stream.Collectors.toSet;

import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Symbol;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * A value by which the inputs of a piece can be divided among its shards.
 *
 * @param columns the column that has it, by the name of each input; one with none may go anywhere
 * @param carriers the columns that still have it, at some operator of the piece
 */
record Key(Map<String, Symbol> columns, Set<Symbol> carriers) {
  /** One value in the inputs of both. */
  Key and(Key other, Set<Symbol> bothCarriers) {
    Map<String, Symbol> both = new HashMap<>(columns);
    both.putAll(other.columns);
    return new Key(both, bothCarriers);
  }

  /** Whether it is made of that key, of an operator below. */
  boolean includes(Key lower) {
    return columns.entrySet().containsAll(lower.columns.entrySet());
  }

  /** The same key at the output of an operator that has it at its input. */
  Key after(Plan plan) {
    Map<Symbol, Expr> values = Origins.valuesOf(plan);
    return new Key(
        columns,
        values.keySet().stream()
            .filter(column ->
                values.get(column) instanceof Expr.Ref ref && carriers.contains(ref.symbol()))
            .collect(toSet()));
  }
}
