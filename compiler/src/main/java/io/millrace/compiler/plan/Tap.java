package io.millrace.compiler.plan;

/** Where a row of a stream enters the frames of the nearest {@link Peek} above. */
public record Tap(Plan input) implements Plan.Unary {
  @Override
  public Plan withInput(Plan other) {
    return new Tap(other);
  }
}
