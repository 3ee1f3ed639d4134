package io.millrace.compiler.rewrite;

import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Symbols;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Runs the rewrites. */
@SuppressWarnings("ReferenceEquality")
public final class Rewriter {
  static final List<Rule> SIMPLIFICATIONS =
      List.of(
          new FoldConstants(),
          new MergeFilters(),
          new MergeProjects(),
          new PushFilterDown(),
          new PushFilterIntoJoin(),
          new PushProjectBelowWindow(),
          new PushBelowReporting(),
          new LimitRanking());

  private final List<Rule> rules;
  private final Set<Plan> finished = Collections.newSetFromMap(new IdentityHashMap<>());

  private Rewriter(List<Rule> rules) {
    this.rules = rules;
  }

  /** Joins are planned once their conditions have reached them, and columns are pruned last. */
  public static Plan rewrite(Plan plan, List<Symbol> outputs, Symbols symbols) {
    Plan simple = apply(SIMPLIFICATIONS, plan);
    Plan ordered = then(simple, apply(List.of(new ReorderJoins()), simple));
    Plan joined =
        then(ordered, apply(List.of(new UseLookup(), new FindJoinKeys(symbols)), ordered));
    return then(joined, PruneColumns.keep(joined, outputs));
  }

  /** Simplifies what a step has made of a simple plan, if it has changed it. */
  private static Plan then(Plan simple, Plan changed) {
    return changed == simple ? simple : apply(SIMPLIFICATIONS, changed);
  }

  /** Applies rules from the bottom up, until none applies. */
  static Plan apply(List<Rule> rules, Plan plan) {
    return new Rewriter(rules).visit(plan);
  }

  private Plan visit(Plan plan) {
    if (finished.contains(plan)) {
      return plan;
    }
    Plan current = plan.mapInputs(this::visit);
    for (Rule rule : rules) {
      Plan changed = rule.apply(current);
      if (changed != current) {
        return visit(changed);
      }
    }
    finished.add(current);
    return current;
  }
}
