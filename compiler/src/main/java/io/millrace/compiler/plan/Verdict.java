package io.millrace.compiler.plan;

import java.util.List;

/**
 * The results of reporting windows: the net changes of a relation over their rows, but for those
 * that come as a window's rows leave it. If they are final, that leaves a stream.
 */
public record Verdict(Plan input, Symbol end, boolean isFinal) implements Plan.Unary {
  @Override
  public Plan withInput(Plan other) {
    return new Verdict(other, end, isFinal);
  }

  @Override
  public List<Symbol> reads() {
    return List.of(end);
  }

  @Override
  public String describe() {
    return isFinal ? "Results of each window" : "Early results of each window";
  }
}
