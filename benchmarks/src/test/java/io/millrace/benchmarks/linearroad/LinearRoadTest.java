package io.millrace.benchmarks.linearroad;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LinearRoadTest {
  @Test
  void millraceAgreesWithPlainJava() {
    List<Report> reports = Traffic.reports(1, 8);
    Answers expected = PlainJava.answer(reports);
    assertThat(expected.charged).isPositive();
    assertThat(expected.warnings.rows()).isPositive();
    assertThat(new LinearRoad().answer(reports)).matches(expected::agreeWith, expected.toString());
  }
}
