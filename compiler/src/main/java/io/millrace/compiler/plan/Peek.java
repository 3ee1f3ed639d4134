package io.millrace.compiler.plan;

import java.util.List;

/** An {@link Over} at work: each row of the tap, with its frame's aggregates once it is in them. */
public record Peek(Aggregation frames, List<Symbol> outputs) implements Plan.Unary {
  @Override
  public Plan input() {
    return frames;
  }

  @Override
  public Plan withInput(Plan other) {
    return new Peek((Aggregation) other, outputs);
  }

  @Override
  public String describe() {
    return "Over";
  }
}
