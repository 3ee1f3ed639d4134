package io.millrace.compiler.plan;

import java.util.List;

/**
 * The first phase of an aggregation without keys: for each slice of time, one row that holds the
 * accumulators. The aggregation itself merges those rows.
 */
public record Partial(Aggregation whole, Symbol accumulators) implements Plan.Unary {
  @Override
  public Plan input() {
    return whole.input();
  }

  @Override
  public Plan withInput(Plan other) {
    return new Partial((Aggregation) whole.withInput(other), accumulators);
  }

  @Override
  public List<Symbol> outputs() {
    return List.of(accumulators);
  }

  @Override
  public String describe() {
    return "Partial aggregate (" + Clauses.list(whole.calls()) + ") of each slice";
  }
}
