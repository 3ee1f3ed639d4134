package io.millrace.compiler.plan;

/** Every row that enters a relation, even as an equal one leaves. */
public record Entries(Plan input) implements Plan.Unary {
  @Override
  public Plan withInput(Plan other) {
    return new Entries(other);
  }
}
