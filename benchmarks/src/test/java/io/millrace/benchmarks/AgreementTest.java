package io.millrace.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Contender;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Workload;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AgreementTest {
  @ParameterizedTest
  @EnumSource(from = "W1", to = "LOOKUP")
  void millraceAgreesWithTheHandWrittenLoop(Workload workload) {
    Market market = new Market(workload, false, false);
    Checksum expected = checksum(Side.HAND, market);

    assertThat(expected.rows()).isPositive();
    assertThat(checksum(Side.MILLRACE, market)).matches(expected::agreesWith, expected.toString());
  }

  private static Checksum checksum(Side side, Market market) {
    Checksum out = new Checksum();
    try (Contender contender = side.start(market, out)) {
      contender.feedChecked(market.workload());
    }
    return out;
  }
}
