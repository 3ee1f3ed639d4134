package io.millrace.embedded;

import static io.millrace.embedded.Rig.STREAM;
import static io.millrace.embedded.Rig.SUMS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Account.StreamCounts;
import io.millrace.api.Bindings;
import io.millrace.api.Deployment;
import io.millrace.api.Program;
import io.millrace.api.Rejection;
import io.millrace.api.Rejection.Reason;
import io.millrace.api.Row;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DerivedStreamTest {
  private static final String CORRECTED =
      STREAM.replace("BY ts", "BY ts + (100 / v) * INTERVAL '1' SECOND");
  private static final String VIEW =
      """
      CREATE VIEW due TIME BY at LATENESS 2 SECONDS AS
        SELECT ts + v * INTERVAL '1' SECOND AS at, v FROM s WHERE v > :floor\
      """;

  @Test
  void anExpressionGivesTheTimeAndNoOneSeesItsColumn() {
    try (Rig rig = new Rig(CORRECTED, SUMS, "CREATE QUERY plain AS SELECT * FROM s")) {
      List<String> sums = rig.results("sums");
      List<String> plain = rig.results("plain");
      rig.send("100@5 0@6 10@1");
      rig.engine.input("s").send(Map.of("v", 1));
      rig.end();
      assertThat(sums).containsExactly("{v=100}", "{v=10}");
      assertThat(plain).startsWith("{ts=1970-01-01T00:00:05Z, k=, v=100}");
      assertThat(rig.rejections).extracting(Rejection::reason).containsOnly(Reason.MALFORMED);
      assertThat(rig.rejections.toString()).contains("zero", "NULL");
      assertThat(Millrace.compile(CORRECTED).streams().get(0).columns()).hasSize(3);
    }
  }

  @Test
  void aStreamThatExistsMustHaveTheSameExpression() {
    try (Rig rig = new Rig(CORRECTED)) {
      List<String> sums = Collected.from(rig.engine.query(SUMS));
      rig.send("100@5 10@1");
      assertThat(sums).containsExactly("{v=100}");
      assertThatThrownBy(() -> rig.engine.deploy(Millrace.compile(CORRECTED.replace("100", "99"))))
          .hasMessageContaining("TIME BY");
    }
  }

  @Test
  void aDeleteNeedsOnlyItsKeyAndWhatTheTimeIsMadeOf() {
    try (Rig rig =
        new Rig(
            "CREATE RELATION r (ts TIMESTAMP, k VARCHAR PRIMARY KEY, v INT NOT NULL) TIME BY ts + INTERVAL '1' SECOND",
            "SELECT v FROM r")) {
      List<String> changes = rig.results("q1");
      rig.send("r", "a:1@1");
      rig.engine.input("r").send(Map.of("_op", "-", "k", "a", "ts", Instant.ofEpochSecond(2)));
      rig.end();
      assertThat(rig.rejections).isEmpty();
      assertThat(changes).containsExactly("{v=1}", "-{v=1}");
    }
  }

  @Test
  void aViewHasATimeAndLateRowsOfItsOwn() {
    try (Rig rig = new Rig(STREAM)) {
      Program program = rig.engine.compile(VIEW + ";" + SUMS.replace(" s ", " due "));
      assertThat(program.streams()).extracting(Program.StreamInfo::name).containsExactly("s");
      assertThat(program.queries().get(0).streams()).containsExactly("s");
      Deployment deployment = rig.engine.deploy(program, new Bindings().parameter("floor", 0));
      List<String> sums = Collected.from(deployment.query("sums"));
      rig.send("1@1 20@2 0@3 2@3 17@4");
      rig.end();
      assertThat(sums).containsExactly("{v=1}", "{v=37}");
      assertThat(deployment.account().streams())
          .containsExactly(new StreamCounts("s", 5, 0, 0, 0, 0, 0));
      assertThat(deployment.account().views())
          .containsExactly(new StreamCounts("due (by its new time)", 3, 0, 1, 0, 0, 0));
      assertThatThrownBy(() -> rig.engine.input("due")).hasMessageContaining("no stream");
    }
  }

  @Test
  void aViewThatNoStartedQueryReadsDoesNotRun() {
    try (Rig rig = new Rig(STREAM)) {
      Program program = rig.engine.compile(VIEW + "; SELECT v FROM due;" + SUMS);
      assertThat(rig.engine.deploy(program, new Bindings().only("sums")).account().views())
          .isEmpty();
    }
  }

  @Test
  void aShiftMovesTheWatermarkAndTheEndOfInput() {
    try (Rig rig = new Rig(STREAM, "DSTREAM(SELECT v FROM SHIFT(s, 1 HOUR) [RANGE 10 SECONDS])")) {
      List<String> left = new ArrayList<>();
      rig.deployment
          .query("q1")
          .subscribeToChanges(Row.class, change -> left.add(change.time().toString()));
      rig.send("1@1");
      rig.engine.input("s").advanceTo(Instant.ofEpochSecond(12));
      assertThat(left).containsExactly("1970-01-01T01:00:11Z");
      rig.send("2@15 3@25");
      rig.end();
      assertThat(left).containsExactly("1970-01-01T01:00:11Z", "1970-01-01T01:00:25Z");
    }
  }

  @Test
  void aDateStartsInTheZoneOfItsScript() {
    try (Rig rig =
        new Rig(
            "SET TIME ZONE 'Europe/Berlin'",
            "CREATE STREAM d (day DATE) TIME BY day",
            "SELECT day FROM d")) {
      List<Instant> times = new ArrayList<>();
      rig.deployment.query("q1").subscribeToReusedRow(row -> times.add(row.time()));
      rig.engine.input("d").send(Map.of("day", LocalDate.of(1969, 7, 20)));
      assertThat(times).containsExactly(Instant.parse("1969-07-19T23:00:00Z"));
    }
  }
}
