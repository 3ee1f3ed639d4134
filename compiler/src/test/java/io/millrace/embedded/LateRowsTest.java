package io.millrace.embedded;

import static io.millrace.api.EventTime.timeBy;
import static io.millrace.embedded.Rig.STREAM;
import static io.millrace.embedded.Rig.SUMS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Account.StreamCounts;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.EventTime;
import io.millrace.api.Input;
import io.millrace.api.OnLate;
import io.millrace.api.RejectedRowException;
import io.millrace.api.Rejection;
import io.millrace.api.Row;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LateRowsTest {
  private static final String ROWS = "10@1 20@13 5@4 1@12";
  private static final String LATE =
      "CREATE QUERY bad AS SELECT position, reason, raw FROM rejected_rows";

  @ParameterizedTest
  @CsvSource({"'', 1, 0", "ON LATE DROP, 0, 1"})
  void aLateRowIsCountedAndCanBeQueried(String policy, int late, int dropped) {
    try (Rig rig = new Rig(STREAM + "LATENESS 2 SECONDS " + policy, SUMS, LATE)) {
      List<String> sums = rig.results("sums");
      List<String> bad = rig.results("bad");
      rig.send(ROWS);
      rig.end();
      assertThat(sums).containsExactly("{v=10}", "{v=21}");
      assertThat(bad)
          .containsExactly("{position=3, reason=late, raw={ts=1970-01-01T00:00:04Z, k=, v=5}}");
      assertThat(rig.deployment.account().streams())
          .containsExactly(new StreamCounts("s", 3, 0, late, 0, dropped, 0));
      assertThat(rig.deployment.account().rejected()).isEqualTo(late);
    }
  }

  @Test
  void adjustMovesTheRowAndItsColumnUpToTheWatermark() {
    try (Rig rig =
        new Rig(
            STREAM + "LATENESS 2 SECONDS ON LATE ADJUST",
            "SELECT SUM(v) AS v, MIN(ts) AS ts FROM s [TUMBLE 10 SECONDS]")) {
      List<String> sums = rig.results("q1");
      rig.send(ROWS);
      rig.end();
      assertThat(sums).endsWith("{v=26, ts=1970-01-01T00:00:11Z}");
      assertThat(rig.counts()).isEqualTo(new StreamCounts("s", 4, 0, 0, 0, 0, 1));
      assertThat(rig.rejections).isEmpty();
    }
  }

  @Test
  void failStopsTheQueriesThatNeedOrder() {
    try (Rig rig =
        new Rig(STREAM + "ON LATE FAIL", SUMS, "CREATE QUERY plain AS SELECT v FROM s")) {
      List<String> sums = rig.results("sums");
      List<String> plain = rig.results("plain");
      assertThatThrownBy(() -> rig.send(ROWS))
          .isInstanceOf(RejectedRowException.class)
          .hasMessageContaining("ON LATE FAIL");
      rig.send("7@30");
      assertThat(sums).containsExactly("{v=10}");
      assertThat(plain).hasSize(4);
    }
  }

  @Test
  void javaHasTheSameOptions() {
    EventTime time =
        timeBy("ts")
            .per("symbol")
            .withMaxJump(Duration.ofHours(1))
            .withMaxAhead(Duration.ZERO)
            .onLate(OnLate.DROP);
    EngineOptions options = new EngineOptions().clock(() -> Instant.ofEpochSecond(100));
    try (Engine engine = Millrace.newEngine(options)) {
      Input<Trade> trades = engine.registerStream("trades", Trade.class, time);
      List<String> counts =
          Collected.from(engine.query("SELECT COUNT(*) AS n FROM trades [TUMBLE 1 HOUR]"));
      Stream.of(Trade.at(1, "A", 1), Trade.at(9, "B", 1), Trade.at(2, "A", 1), Trade.at(1, "A", 1))
          .forEach(trades::send);
      assertThatThrownBy(() -> trades.send(Trade.at(101, "A", 1)))
          .hasMessageContaining("MAX AHEAD");
      engine.endInput(Ending.AT_LAST_ROW);
      assertThat(counts).containsExactly("{n=3}");
    }
  }

  @Test
  void aQueryThatFailsOnARejectionDoesNotFeedItself() {
    try (Rig rig =
        new Rig(
            STREAM,
            "CREATE QUERY ratio AS SELECT 1 / v AS r FROM s",
            "CREATE QUERY worse AS SELECT 1 / (position - position) AS r FROM rejected_rows",
            "CREATE QUERY bad AS SELECT query FROM rejected_rows")) {
      List<String> bad = rig.results("bad");
      rig.send("0@1");
      assertThat(bad).containsExactly("{query=ratio}");
      assertThat(rig.rejections).extracting(Rejection::query).containsExactly("ratio", "worse");
    }
  }

  @Test
  void rejectedRowsEndsAfterWhatTheEndOfInputRejects() {
    try (Rig rig =
        new Rig(
            STREAM,
            "CREATE QUERY bad AS SELECT COUNT(*) AS n FROM rejected_rows EMIT AT END",
            "SELECT 1 / SUM(v) AS r FROM s [TUMBLE 10 SECONDS]")) {
      List<String> bad = rig.results("bad");
      rig.send("0@1");
      rig.end();
      assertThat(bad).containsExactly("{n=1}");
    }
  }

  @Test
  void aStragglerCorrectsAResultThatWasOnTime() {
    try (Rig rig = new Rig(STREAM + "LATENESS 5 SECONDS", SUMS + " EMIT ON TIME")) {
      List<String> sums = rig.results("sums");
      rig.send("1@1 2@11");
      assertThat(sums).containsExactly("{v=1}");
      rig.send("4@9 8@15 16@9");
      assertThat(sums).containsExactly("{v=1}", "-{v=1}", "{v=5}");
      assertThat(rig.counts().late()).isOne();
      assertThatThrownBy(() -> rig.deployment.query("sums").snapshot(Row.class))
          .hasMessageContaining("no present rows");
    }
  }

  @Test
  void earlyResultsNeedNoLateness() {
    try (Rig rig = new Rig(STREAM, SUMS + " EMIT EARLY")) {
      List<String> sums = rig.results("sums");
      rig.send("1@1 2@2 4@11");
      assertThat(sums).containsExactly("{v=1}", "-{v=1}", "{v=3}", "{v=4}");
    }
  }
}
