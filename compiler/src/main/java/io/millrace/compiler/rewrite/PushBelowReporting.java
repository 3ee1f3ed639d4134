package io.millrace.compiler.rewrite;

import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.Symbol;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Filters and projects a row once, before it is stored and repeated for each of its reporting
 * windows. Every row helps to form a session, so there none may be dropped but by its key.
 */
final class PushBelowReporting implements Rule {
  @Override
  public Plan apply(Plan plan) {
    if (!(plan instanceof Plan.Unary upper && upper.input() instanceof Reporting window)
        || window.windowing() instanceof Reporting.Every) {
      return plan;
    }
    boolean sameRows = window.windowing() instanceof Reporting.Hop hop && hop.admitsAll();
    Predicate<Expr> moves =
        expr -> !window.readsBounds(expr) && !expr.isVolatile() && (sameRows || !expr.canFail());
    if (plan instanceof Filter filter) {
      Split split =
          window.windowing() instanceof Reporting.Hop
              ? Split.sameRows(filter.condition(), moves)
              : Split.moreRows(filter.condition(), window.partition());
      return split.moved().isEmpty()
          ? plan
          : Filter.of(window.withInput(Filter.of(window.input(), split.moved())), split.kept());
    } else if (plan instanceof Project project) {
      Map<Symbol, Expr> below = new LinkedHashMap<>(project.assignments());
      below
          .entrySet()
          .removeIf(column ->
              column.getValue().equals(column.getKey().ref()) || !moves.test(column.getValue()));
      Map<Symbol, Expr> above = new LinkedHashMap<>(project.assignments());
      above.putAll(Project.identity(below.keySet()));
      return below.isEmpty()
          ? plan
          : new Project(window.withInput(Project.extend(window.input(), below)), above);
    }
    return plan;
  }
}
