package io.millrace.benchmarks.nexmark;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class NexmarkTest {
  private static final MillraceRunner MILLRACE = new MillraceRunner(Trial.CHECKED_EVENTS);

  @ParameterizedTest
  @CsvFileSource(resources = "/nexmark/checksums.csv")
  void theExampleAgreesWithFlink(String query, String checksum) {
    assertThat(MILLRACE.check(query, Trial.CHECKED_EVENTS)).hasToString(checksum);
  }
}
