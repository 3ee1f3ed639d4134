package io.millrace.compiler.rewrite;

import io.millrace.compiler.plan.Aggregate;
import io.millrace.compiler.plan.AggregateCall;
import io.millrace.compiler.plan.Begin;
import io.millrace.compiler.plan.Distinct;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Net;
import io.millrace.compiler.plan.Numbering;
import io.millrace.compiler.plan.Over;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Ranking;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.SetOperation;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Symbols;
import io.millrace.compiler.plan.Throttle;
import io.millrace.compiler.plan.ToStream;
import io.millrace.compiler.plan.Unnest;
import io.millrace.compiler.plan.Watch;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Drops the columns that nothing reads. One that can fail is still worked out, to drop its row. */
final class PruneColumns {
  private PruneColumns() {}

  /** The plan with these columns and no others. */
  static Plan keep(Plan plan, Collection<Symbol> needed) {
    Set<Symbol> wanted = new HashSet<>(needed);
    Plan pruned = prune(plan, wanted);
    return Project.of(pruned, pruned.outputs().stream().filter(wanted::contains).toList());
  }

  /** The result has the needed columns, and may have others. */
  private static Plan prune(Plan plan, Set<Symbol> needed) {
    if (plan instanceof Project project) {
      Map<Symbol, Expr> kept = new LinkedHashMap<>(project.assignments());
      kept.entrySet()
          .removeIf(column -> !needed.contains(column.getKey()) && !column.getValue().canFail());
      Set<Symbol> read = new HashSet<>();
      kept.values().forEach(value -> value.addSymbols(read));
      return new Project(prune(project.input(), read), kept);
    } else if (plan instanceof Aggregate aggregate) {
      List<AggregateCall> calls = used(aggregate.calls(), needed);
      Set<Symbol> read = new HashSet<>(aggregate.keys());
      calls.forEach(call -> read.addAll(call.reads()));
      return new Aggregate(prune(aggregate.input(), read), aggregate.keys(), calls);
    } else if (plan instanceof Over over) {
      Over narrow = over.with(used(over.calls(), needed));
      return narrow.calls().isEmpty()
          ? prune(over.input(), needed)
          : narrow.withInput(prune(over.input(), plus(needed, narrow.reads())));
    } else if (plan instanceof Ranking ranking
        && ranking.rank() != null
        && !needed.contains(ranking.rank())) {
      return prune(
          ranking.limit() == null ? ranking.input() : ranking.with(ranking.limit(), null), needed);
    }
    Set<Symbol> read =
        plus(
            plan instanceof Reporting window && window.windowing() instanceof Reporting.Every
                ? Set.of()
                : needed,
            reads(plan));
    plan.expressions().forEach(expr -> expr.addSymbols(read));
    boolean storesNothing =
        plan instanceof Filter
            || plan instanceof Watch
            || plan instanceof Unnest
            || plan instanceof Throttle;
    return plan.mapInputs(input -> storesNothing ? prune(input, read) : keep(input, read));
  }

  private static List<AggregateCall> used(List<AggregateCall> calls, Set<Symbol> needed) {
    return calls.stream().filter(call -> needed.contains(call.output()) || call.canFail()).toList();
  }

  private static Set<Symbol> plus(Set<Symbol> first, Collection<Symbol> second) {
    return new HashSet<>(Symbols.concat(first, second));
  }

  /** The columns that an operator itself depends on, outside its expressions. */
  private static List<Symbol> reads(Plan plan) {
    boolean comparesRows =
        plan instanceof Distinct
            || plan instanceof SetOperation
            || plan instanceof Numbering
            || plan instanceof Net
            || plan instanceof Begin
            || (plan instanceof ToStream toStream && !toStream.isWhole());
    return comparesRows ? plan.outputs() : plan.reads();
  }
}
