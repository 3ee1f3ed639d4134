package io.millrace.compiler.bind;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.compiler.PlanScript;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.rewrite.Rewriter;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The joins that subqueries become, and how names in FROM and WITH are resolved. */
class BindingTest {
  @TestFactory
  Stream<DynamicTest> plans() {
    return Stream.of("Decorrelation", "Binding")
        .flatMap(name -> PlanScript.cases(name, BindingTest::show));
  }

  private static String show(BoundQuery query) {
    assertThat(Traits.freeSymbols(query.plan())).isEmpty();
    for (Plan part : query.plan().all()) {
      if (part instanceof Join join) {
        assertThat(join.left().outputs())
            .as("the sides of a join share no symbol")
            .noneMatch(join.right().outputs()::contains);
      }
    }
    return PlanScript.text(Rewriter.rewrite(query.plan(), query.outputs(), query.symbols()));
  }
}
