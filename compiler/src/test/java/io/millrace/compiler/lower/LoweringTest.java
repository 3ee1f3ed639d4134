package io.millrace.compiler.lower;

import io.millrace.compiler.PlanScript;
import io.millrace.compiler.bind.BoundQuery;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.rewrite.Rewriter;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Physical plans, with what bounds each operator's state, and their warnings. */
class LoweringTest {
  @TestFactory
  Stream<DynamicTest> plans() {
    return Stream.of("Algorithms", "Lowering", "TimeBounds")
        .flatMap(name ->
            PlanScript.cases(
                name, query -> PlanScript.text(lower(query).plan(), LoweringTest::line)));
  }

  @TestFactory
  Stream<DynamicTest> warnings() {
    return PlanScript.cases("Warnings", query -> lower(query).warning().orElse("no warning"));
  }

  @TestFactory
  Stream<DynamicTest> needOfOrder() {
    return PlanScript.cases(
        "Order", query -> lower(query).needsOrder() ? "waits" : "does not wait");
  }

  private static PhysicalQuery lower(BoundQuery query) {
    return PhysicalQuery.of(
        query, Rewriter.rewrite(query.plan(), query.outputs(), query.symbols()));
  }

  private static String line(Plan plan) {
    Bound bound = Bound.of(plan);
    return plan.describe() + (bound == null ? "" : "  {" + bound.text() + "}");
  }
}
