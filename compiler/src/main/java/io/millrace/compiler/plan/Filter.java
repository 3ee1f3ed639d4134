package io.millrace.compiler.plan;

import java.util.List;
import java.util.function.UnaryOperator;

/** Keeps the rows on which the condition is true. Its conjuncts are tried in turn. */
public record Filter(Plan input, Expr condition) implements Plan.Unary {
  public static Plan of(Plan input, List<Expr> conjuncts) {
    return conjuncts.isEmpty() ? input : new Filter(input, Form.and(conjuncts));
  }

  @Override
  public Plan withInput(Plan other) {
    return new Filter(other, condition);
  }

  @Override
  public List<Expr> expressions() {
    return List.of(condition);
  }

  @Override
  public Plan mapExpressions(UnaryOperator<Expr> change) {
    return new Filter(input, change.apply(condition));
  }

  @Override
  public String describe() {
    return "Filter " + condition;
  }
}
