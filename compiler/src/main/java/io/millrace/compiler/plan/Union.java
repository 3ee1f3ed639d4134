package io.millrace.compiler.plan;

import java.util.List;

/** UNION ALL. Every input has the same symbols. */
public record Union(List<Plan> inputs) implements Plan {
  @Override
  public Plan withInputs(List<Plan> others) {
    return new Union(others);
  }

  @Override
  public List<Symbol> outputs() {
    return inputs.get(0).outputs();
  }

  @Override
  public String describe() {
    return "UNION ALL";
  }
}
