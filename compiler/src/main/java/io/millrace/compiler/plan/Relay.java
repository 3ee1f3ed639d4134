package io.millrace.compiler.plan;

/** Feeds a window a stream whose rows can come after the last row of the input. */
public record Relay(Plan input) implements Plan.Unary {
  @Override
  public Plan withInput(Plan other) {
    return new Relay(other);
  }
}
