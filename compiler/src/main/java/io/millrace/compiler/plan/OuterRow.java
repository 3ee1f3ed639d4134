package io.millrace.compiler.plan;

import java.util.List;

/** One row with no columns, which a subquery's UNNEST expands. Decorrelation replaces it. */
public record OuterRow() implements Plan {
  @Override
  public List<Plan> inputs() {
    return List.of();
  }

  @Override
  public Plan withInputs(List<Plan> inputs) {
    return this;
  }

  @Override
  public List<Symbol> outputs() {
    return List.of();
  }

  @Override
  public String describe() {
    return "Outer row";
  }
}
