package io.millrace.compiler.plan;

import io.millrace.api.Type;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Makes the symbols of one query. */
public final class Symbols {
  private int next;

  public Symbol create(String name, Type type, boolean nullable) {
    return new Symbol(next++, name, type, nullable);
  }

  /** A symbol that can hold the value of an expression. */
  public Symbol create(String name, Expr value) {
    return create(name, value.type(), value.nullable());
  }

  /** The symbol that an expression is, or else one that is assigned its value. */
  public Symbol of(Expr value, Map<Symbol, Expr> assignments) {
    if (value instanceof Expr.Ref ref) {
      return ref.symbol();
    }
    for (Map.Entry<Symbol, Expr> assigned : assignments.entrySet()) {
      if (assigned.getValue().equals(value)) {
        return assigned.getKey();
      }
    }
    Symbol symbol = create(value.shortText(), value);
    assignments.put(symbol, value);
    return symbol;
  }

  public static List<Symbol> concat(Collection<Symbol> first, Collection<Symbol> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }
}
