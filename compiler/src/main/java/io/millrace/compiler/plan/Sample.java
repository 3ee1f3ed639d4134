package io.millrace.compiler.plan;

/**
 * A relation as it was at the last multiple of a duration. The watches below end here.
 *
 * @param reports whether the RSTREAM just above is to give it at each multiple
 */
public record Sample(Plan input, Expr every, boolean reports) implements Plan.Unary {
  @Override
  public Plan withInput(Plan other) {
    return new Sample(other, every, reports);
  }

  @Override
  public String describe() {
    return "EVALUATE EVERY " + every;
  }
}
