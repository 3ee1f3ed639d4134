package io.millrace.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Contender;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Variant;
import io.millrace.benchmarks.workload.Workload;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AgreementTest {
  @ParameterizedTest
  @EnumSource(from = "W1", to = "LOOKUP")
  void millraceAgreesWithTheHandWrittenLoop(Workload workload) {
    assertAgreement(Conditions.plain(workload));
  }

  @ParameterizedTest
  @EnumSource(from = "MAPS")
  void everyWayInGivesTheSameResults(Way way) {
    assertAgreement(new Conditions(Workload.W2, Variant.FRESH, way, true));
  }

  private static void assertAgreement(Conditions conditions) {
    Market market = conditions.market();
    Checksum expected = checksum(Side.HAND, conditions, market);

    assertThat(expected.rows()).isPositive();
    assertThat(checksum(Side.MILLRACE, conditions, market))
        .matches(expected::agreesWith, expected.toString());
  }

  private static Checksum checksum(Side side, Conditions conditions, Market market) {
    Checksum out = new Checksum();
    try (Contender contender = side.start(conditions, market, out)) {
      contender.feedChecked(market.workload());
    }
    return out;
  }
}
