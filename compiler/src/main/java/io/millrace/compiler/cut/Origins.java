package io.millrace.compiler.cut;

import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Match;
import io.millrace.compiler.plan.Numbering;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.Symbol;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the columns of a plan that make no key, and those that mean nothing in another shard. */
final class Origins {
  /**
   * All the rows of a window have the same bounds, so those would keep one shard busy at a time.
   */
  private final Set<Symbol> bounds = new HashSet<>();

  /** Each shard numbers its rows and its matches by itself. */
  private final Set<Symbol> numbers = new HashSet<>();

  Origins(Plan query) {
    visit(query);
  }

  private void visit(Plan plan) {
    plan.inputs().forEach(this::visit);
    if (plan instanceof Reporting window) {
      bounds.addAll(List.of(window.start(), window.end()));
    } else if (plan instanceof Aggregation groups
        && groups.algorithm() instanceof Aggregation.Windows windows) {
      bounds.addAll(List.of(windows.start(), windows.end()));
    } else if (plan instanceof Numbering numbering) {
      numbers.add(numbering.number());
    } else if (plan instanceof Match match && match.givesRows()) {
      numbers.add(match.marks().serial());
    }
    valuesOf(plan).forEach(this::follow);
  }

  private void follow(Symbol column, Expr value) {
    Set<Symbol> read = value.symbols();
    if (!read.isEmpty() && bounds.containsAll(read)) {
      bounds.add(column);
    }
    if (value.contains(Form.SEQUENCE::equals) || !Collections.disjoint(read, numbers)) {
      numbers.add(column);
    }
  }

  /** Each of an operator's columns, in terms of those below it. */
  static Map<Symbol, Expr> valuesOf(Plan plan) {
    if (plan instanceof Project project) {
      return project.assignments();
    }
    return plan instanceof Aggregation groups
        ? groups.projection()
        : Project.identity(plan.outputs());
  }

  boolean isKey(Symbol column) {
    return isScalar(column) && !bounds.contains(column) && !numbers.contains(column);
  }

  /** Only these have a hash that is the same for all equal values. */
  static boolean isScalar(Symbol column) {
    return column.type().members().isEmpty();
  }

  boolean hasNumbers(List<Symbol> columns) {
    return !Collections.disjoint(columns, numbers);
  }
}
