package io.millrace.compiler.plan;

/**
 * The rows of another piece of the plan.
 *
 * @param input stands for them among the stage's inputs
 * @param producer the top of that piece
 * @param stirs whether that piece has watches, whose signals come along
 */
public record Inbox(Scan input, Plan producer, boolean stirs) implements Plan.Unary {
  @Override
  public Plan withInput(Plan other) {
    return new Inbox((Scan) other, producer, stirs);
  }
}
