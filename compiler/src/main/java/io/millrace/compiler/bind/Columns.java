package io.millrace.compiler.bind;

import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Symbols;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives expressions columns of their own, for an operator that reads only columns. */
final class Columns {
  private final Symbols symbols;
  private final Map<Expr, Symbol> byValue = new LinkedHashMap<>();
  private final Set<Symbol> present;

  Columns(Symbols symbols, Collection<Symbol> present) {
    this.symbols = symbols;
    this.present = new HashSet<>(present);
  }

  Symbol of(Expr value) {
    return value instanceof Expr.Ref ref && present.contains(ref.symbol())
        ? ref.symbol()
        : byValue.computeIfAbsent(value, _ -> symbols.create(value.shortText(), value));
  }

  List<Symbol> of(List<Expr> values) {
    return values.stream().map(this::of).toList();
  }

  Plan addTo(Plan plan) {
    Map<Symbol, Expr> added = new LinkedHashMap<>();
    byValue.forEach((value, symbol) -> added.put(symbol, value));
    return Project.extend(plan, added);
  }
}
