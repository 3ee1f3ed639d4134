package io.millrace.compiler.bind;

import io.millrace.compiler.plan.Distinct;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Extent;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.OuterRow;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.RangeWindow;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Symbols;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Watch;
import io.millrace.grammar.tree.From.Join.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The columns of an outer query that a subquery reads, and what can stand in for them inside it: a
 * column of its own that equals one, or else the <i>domain</i>, their distinct values (Neumann and
 * Kemper, "Unnesting Arbitrary Queries", 2015).
 */
final class OuterColumns {
  /** For one outer row, the subquery is the rows of the plan that meet the conditions. */
  record Pulled(Plan plan, List<Expr> conditions) {
    /** The columns of the plan that the conditions read. */
    List<Symbol> reads() {
      Set<Symbol> read = Form.and(conditions).symbols();
      return plan.outputs().stream().filter(read::contains).toList();
    }
  }

  /** A plan that has a column to stand in for each outer column. */
  record Keyed(Plan plan, Map<Symbol, Expr> standIns) {
    Pulled as(Plan result) {
      List<Expr> conditions = new ArrayList<>();
      standIns.forEach(
          (column, standIn) -> conditions.add(Form.test(Form.Op.SAME, column.ref(), standIn)));
      return new Pulled(result, conditions);
    }
  }

  final List<Symbol> read;

  /** Whether the outer rows are a stream, and the subquery reads only tables. */
  final boolean isLookup;

  private final Symbols symbols;
  private final Plan outer;

  OuterColumns(Symbols symbols, Plan outer, Plan subquery) {
    this.symbols = symbols;
    this.outer = outer;
    read = outer.outputs().stream().filter(Traits.freeSymbols(subquery)::contains).toList();
    isLookup = Traits.grows(outer) && Traits.isStatic(subquery);
  }

  boolean isReadBy(Expr expr) {
    return !Collections.disjoint(expr.symbols(), read);
  }

  boolean isReadBy(Plan plan) {
    return plan.all().stream()
        .anyMatch(part ->
            part instanceof OuterRow || part.expressions().stream().anyMatch(this::isReadBy));
  }

  /** Makes each condition that reads the plan an equality with one of its columns. */
  Pulled partitioned(Pulled rows) {
    List<Symbol> own = rows.plan().outputs();
    Columns columns = new Columns(symbols, own);
    List<Expr> conditions = new ArrayList<>();
    for (Expr condition : rows.conditions()) {
      int side = innerSide(condition, own);
      if (side >= 0) {
        List<Expr> operands = new ArrayList<>(condition.operands());
        operands.set(side, columns.of(operands.get(side)).ref());
        conditions.add(condition.withOperands(operands));
      } else if (Collections.disjoint(condition.symbols(), own)) {
        conditions.add(condition);
      } else {
        Keyed keyed = keyed(rows);
        return keyed.as(keyed.plan());
      }
    }
    return new Pulled(columns.addTo(rows.plan()), conditions);
  }

  /** Of an equality between the plan and the outer row, the operand of the plan; otherwise -1. */
  private int innerSide(Expr condition, List<Symbol> own) {
    if (Form.is(condition, Form.Op.EQUAL) || Form.is(condition, Form.Op.SAME)) {
      for (int side = 0; side < 2; side++) {
        if (!isReadBy(condition.operands().get(side))
            && Collections.disjoint(condition.operands().get(1 - side).symbols(), own)) {
          return side;
        }
      }
    }
    return -1;
  }

  /** A column that equals an outer one can stand in for it, which saves the domain. */
  Keyed keyed(Pulled rows) {
    List<Symbol> own = rows.plan().outputs();
    Map<Symbol, Expr> equal = new LinkedHashMap<>();
    for (Expr condition : rows.conditions()) {
      int side = innerSide(condition, own);
      if (side >= 0
          && condition.operands().get(side) instanceof Expr.Ref inner
          && own.contains(inner.symbol())
          && condition.operands().get(1 - side) instanceof Expr.Ref column) {
        equal.putIfAbsent(column.symbol(), inner);
      }
    }
    if (equal.keySet().equals(Set.copyOf(read))) {
      return new Keyed(
          Filter.of(rows.plan(), Form.conjuncts(Form.and(rows.conditions()).substitute(equal))),
          equal);
    }
    Keyed domain = domain();
    Expr condition = Form.and(rows.conditions()).substitute(domain.standIns());
    return new Keyed(
        new Join(
            domain.plan(),
            rows.plan(),
            Kind.INNER,
            List.of(),
            condition,
            null,
            Join.Plain.RELATIONS),
        domain.standIns());
  }

  /** A lookup needs only the values of the present instant. */
  Keyed domain() {
    Map<Symbol, Expr> standIns = new LinkedHashMap<>();
    Map<Symbol, Expr> assignments = new LinkedHashMap<>();
    for (Symbol column : read) {
      Symbol standIn = symbols.create(column.name(), column.ref());
      standIns.put(column, standIn.ref());
      assignments.put(standIn, column.ref());
    }
    Plan values = new Project(Watch.removeAll(outer), assignments);
    return new Keyed(
        new Distinct(isLookup ? new RangeWindow(Windows.feed(values), Extent.NOW) : values),
        standIns);
  }
}
