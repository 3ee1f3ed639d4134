package io.millrace.compiler.plan;

import java.util.List;

/** One key of an order. */
public record SortKey(Symbol symbol, boolean descending, boolean nullsFirst) {
  public static List<SortKey> ascending(List<Symbol> symbols) {
    return symbols.stream().map(symbol -> new SortKey(symbol, false, false)).toList();
  }

  public static List<Symbol> symbols(List<SortKey> keys) {
    return keys.stream().map(SortKey::symbol).toList();
  }

  @Override
  public String toString() {
    return symbol + (descending ? " DESC" : "") + (nullsFirst ? " NULLS FIRST" : "");
  }
}
