package io.millrace.compiler.plan;

/** Rows in (now - range, now], looked at only on multiples of the slide. */
public record RangeWindow(Plan input, Extent extent) implements Plan.Unary {
  @Override
  public Plan withInput(Plan other) {
    return new RangeWindow(other, extent);
  }

  @Override
  public String describe() {
    return "Window [" + extent + "]";
  }
}
