package io.millrace.compiler.plan;

import java.util.List;

/** Each row up to its own end. A NULL end never comes. */
public record IntervalWindow(Plan input, Symbol end) implements Plan.Unary {
  @Override
  public Plan withInput(Plan other) {
    return new IntervalWindow(other, end);
  }

  @Override
  public List<Symbol> reads() {
    return List.of(end);
  }

  @Override
  public String describe() {
    return "Window [UNTIL " + end + "]";
  }
}
