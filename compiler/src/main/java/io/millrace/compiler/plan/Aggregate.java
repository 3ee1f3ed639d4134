package io.millrace.compiler.plan;

import java.util.List;

/** GROUP BY. With no keys it has one row, from before the first instant. */
public record Aggregate(Plan input, List<Symbol> keys, List<AggregateCall> calls)
    implements Plan.Unary {
  @Override
  public Plan withInput(Plan other) {
    return new Aggregate(other, keys, calls);
  }

  @Override
  public List<Symbol> outputs() {
    return Symbols.concat(keys, calls.stream().map(AggregateCall::output).toList());
  }

  @Override
  public String describe() {
    return ("Aggregate " + Clauses.list(calls)).strip() + Clauses.of("BY", keys);
  }
}
