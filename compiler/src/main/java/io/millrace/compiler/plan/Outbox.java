package io.millrace.compiler.plan;

/**
 * The top of a piece whose watches tell an operator of another piece.
 *
 * @param firstOnly whether it matters only that the query has begun
 */
public record Outbox(Plan input, boolean firstOnly) implements Plan.Unary {
  @Override
  public Plan withInput(Plan other) {
    return new Outbox(other, firstOnly);
  }
}
