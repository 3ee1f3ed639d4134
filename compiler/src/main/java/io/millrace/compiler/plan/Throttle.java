package io.millrace.compiler.plan;

import java.util.List;

/** Each partition's first row, and then the first that comes once the range has passed. */
public record Throttle(Plan input, List<Symbol> partition, Expr range) implements Plan.Unary {
  @Override
  public Plan withInput(Plan other) {
    return new Throttle(other, partition, range);
  }

  @Override
  public List<Symbol> reads() {
    return partition;
  }

  @Override
  public String describe() {
    return "First row of each " + range + Clauses.of("BY", partition);
  }
}
