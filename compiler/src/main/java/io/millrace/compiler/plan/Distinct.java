package io.millrace.compiler.plan;

/** One copy of each row. */
public record Distinct(Plan input) implements Plan.Unary {
  @Override
  public Plan withInput(Plan other) {
    return new Distinct(other);
  }
}
