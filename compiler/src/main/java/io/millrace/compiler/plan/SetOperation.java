package io.millrace.compiler.plan;

import java.util.List;

/** INTERSECT, or else EXCEPT. Both inputs have the same symbols. */
public record SetOperation(Plan left, Plan right, boolean intersects, boolean keepsCopies)
    implements Plan {
  @Override
  public List<Plan> inputs() {
    return List.of(left, right);
  }

  @Override
  public Plan withInputs(List<Plan> others) {
    return new SetOperation(others.get(0), others.get(1), intersects, keepsCopies);
  }

  @Override
  public List<Symbol> outputs() {
    return left.outputs();
  }

  @Override
  public String describe() {
    return (intersects ? "INTERSECT" : "EXCEPT") + (keepsCopies ? " ALL" : "");
  }
}
