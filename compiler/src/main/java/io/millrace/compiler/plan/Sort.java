package io.millrace.compiler.plan;

import java.util.List;

/** Orders each instant's rows. With no keys it only holds them until the instant closes. */
public record Sort(Plan input, List<SortKey> keys) implements Plan.Unary {
  @Override
  public Plan withInput(Plan other) {
    return new Sort(other, keys);
  }

  @Override
  public List<Symbol> reads() {
    return SortKey.symbols(keys);
  }

  @Override
  public String describe() {
    return keys.isEmpty() ? "Hold" : "Sort " + Clauses.list(keys);
  }
}
