package io.millrace.compiler.rewrite;

import io.millrace.compiler.PlanScript;
import io.millrace.compiler.bind.BoundQuery;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Symbols;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each rule, on plans that the other simplifications have already tidied. */
@SuppressWarnings("ReferenceEquality")
class RulesTest {
  @TestFactory
  Stream<DynamicTest> simplifications() {
    return Rewriter.SIMPLIFICATIONS.stream()
        .flatMap(rule ->
            PlanScript.cases(
                rule.getClass().getSimpleName(),
                query -> {
                  List<Rule> others =
                      Rewriter.SIMPLIFICATIONS.stream().filter(other -> other != rule).toList();
                  Plan before = tidy(query.plan(), others, query);
                  return PlanScript.beforeAndAfter(before, tidy(before, query));
                }));
  }

  @TestFactory
  Stream<DynamicTest> reorderJoins() {
    return joinRule("ReorderJoins", symbols -> new ReorderJoins());
  }

  @TestFactory
  Stream<DynamicTest> useLookup() {
    return joinRule("UseLookup", symbols -> new UseLookup());
  }

  @TestFactory
  Stream<DynamicTest> findJoinKeys() {
    return joinRule("FindJoinKeys", FindJoinKeys::new);
  }

  @TestFactory
  Stream<DynamicTest> pruneColumns() {
    return PlanScript.cases(
        "PruneColumns",
        query -> {
          Plan before = Rewriter.apply(Rewriter.SIMPLIFICATIONS, query.plan());
          return PlanScript.beforeAndAfter(before, tidy(before, query));
        });
  }

  private static Stream<DynamicTest> joinRule(String name, Function<Symbols, Rule> rule) {
    return PlanScript.cases(
        name,
        query -> {
          Plan simple = Rewriter.apply(Rewriter.SIMPLIFICATIONS, query.plan());
          Plan after = Rewriter.apply(List.of(rule.apply(query.symbols())), simple);
          return PlanScript.beforeAndAfter(tidy(simple, query), tidy(after, query));
        });
  }

  private static Plan tidy(Plan plan, BoundQuery query) {
    return tidy(plan, Rewriter.SIMPLIFICATIONS, query);
  }

  private static Plan tidy(Plan plan, List<Rule> rules, BoundQuery query) {
    return Rewriter.apply(rules, PruneColumns.keep(Rewriter.apply(rules, plan), query.outputs()));
  }
}
