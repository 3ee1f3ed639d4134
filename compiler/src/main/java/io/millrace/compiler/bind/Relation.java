package io.millrace.compiler.bind;

import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Sort;
import io.millrace.compiler.plan.SortKey;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Symbols;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A plan with names for its columns.
 *
 * @param order an ORDER BY that is still to be applied, and may use columns that have no name
 */
record Relation(Plan plan, List<Field> fields, List<SortKey> order) {
  Relation(Plan plan, List<Field> fields) {
    this(plan, fields, List.of());
  }

  List<Symbol> symbols() {
    return fields.stream().map(Field::symbol).toList();
  }

  /** The columns that * stands for. */
  List<Symbol> shown() {
    return fields.stream()
        .filter(field -> field.reach() == Field.Reach.ANYWHERE)
        .map(Field::symbol)
        .toList();
  }

  Relation with(Plan other) {
    return new Relation(other, fields, order);
  }

  /** Applies the order, and leaves the named columns alone. */
  Relation sorted() {
    return new Relation(
        Project.of(order.isEmpty() ? plan : new Sort(plan, order), symbols()), fields);
  }

  /** As the side of an outer join that can be padded. */
  Relation nullable(Symbols symbols) {
    Map<Symbol, Expr> assignments = new LinkedHashMap<>();
    List<Field> padded = new ArrayList<>();
    Map<Symbol, Symbol> known = new HashMap<>();
    for (Field field : fields) {
      Symbol old = field.symbol();
      Symbol symbol =
          old.nullable()
              ? old
              : known.computeIfAbsent(old, _ -> symbols.create(old.name(), old.type(), true));
      assignments.put(symbol, old.ref());
      padded.add(field.holding(symbol));
    }
    return padded.equals(fields) ? this : new Relation(new Project(plan, assignments), padded);
  }
}
