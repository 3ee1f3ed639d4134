package io.millrace.compiler.plan;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Repeats each row for each element of an ARRAY column, with the element and its position.
 *
 * @param condition what an element must meet
 * @param keepsEmpty whether a row with no such element comes out once, with NULLs
 */
public record Unnest(
    Plan input, Symbol array, Symbol element, Symbol position, Expr condition, boolean keepsEmpty)
    implements Plan.Unary {

  @Override
  public Plan withInput(Plan other) {
    return new Unnest(other, array, element, position, condition, keepsEmpty);
  }

  @Override
  public List<Symbol> outputs() {
    return Symbols.concat(input.outputs(), List.of(element, position));
  }

  @Override
  public List<Expr> expressions() {
    return List.of(condition);
  }

  @Override
  public Plan mapExpressions(UnaryOperator<Expr> change) {
    return new Unnest(input, array, element, position, change.apply(condition), keepsEmpty);
  }

  @Override
  public List<Symbol> reads() {
    return List.of(array);
  }

  @Override
  public String describe() {
    return (keepsEmpty ? "Unnest LEFT " : "Unnest ")
        + array
        + Clauses.of("ON", Form.conjuncts(condition));
  }
}
