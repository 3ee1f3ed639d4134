package io.millrace.compiler.bind;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.compiler.PlanScript;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.rewrite.Rewriter;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The joins that subqueries become. */
class DecorrelationTest {
  @TestFactory
  Stream<DynamicTest> subqueries() {
    return PlanScript.cases(
        "Decorrelation",
        query -> {
          assertThat(Traits.freeSymbols(query.plan())).isEmpty();
          return PlanScript.text(Rewriter.rewrite(query.plan(), query.outputs(), query.symbols()));
        });
  }
}
