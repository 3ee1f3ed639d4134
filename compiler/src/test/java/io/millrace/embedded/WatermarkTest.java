package io.millrace.embedded;

import static io.millrace.api.EventTime.timeBy;
import static io.millrace.embedded.Rig.STREAM;
import static io.millrace.embedded.Rig.SUMS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Account.StreamCounts;
import io.millrace.api.Column;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EventTime;
import io.millrace.api.Input;
import io.millrace.api.Query;
import io.millrace.api.Rejection;
import io.millrace.api.Rejection.Reason;
import io.millrace.api.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WatermarkTest {
  @Test
  void theLastWindowSaysWhatItWaitsFor() {
    try (Rig rig = new Rig(STREAM, SUMS)) {
      List<String> sums = rig.results("sums");
      Query query = rig.deployment.query("sums");
      assertThat(query.waitsFor().orElseThrow()).hasToString("sums: waits for rows of s");
      rig.send("1@1 2@4 5@12");
      assertThat(sums).containsExactly("{v=3}");
      assertThat(query.waitsFor().orElseThrow())
          .hasToString(
              "sums: the window ending 1970-01-01T00:00:20Z waits for s, watermark 1970-01-01T00:00:12Z");
      rig.end();
      assertThat(sums).containsExactly("{v=3}", "{v=5}");
      assertThat(query.waitsFor()).isEmpty();
    }
  }

  @Test
  void aQuietProducerHoldsResultsBackUntilItIsIdle() {
    try (Rig rig = new Rig(STREAM + "LATENESS 0 SECONDS PER k IDLE AFTER 5 SECONDS", SUMS)) {
      List<String> sums = rig.results("sums");
      rig.send("b:1@0 a:2@1");
      rig.pass(4);
      rig.send("a:4@11 a:8@21");
      assertThat(sums).isEmpty();
      assertThat(rig.deployment.query("sums").waitsFor().orElseThrow().producer()).isEqualTo("b");
      rig.pass(1);
      assertThat(sums).containsExactly("{v=3}", "{v=4}");
      rig.send("b:16@2");
      assertThat(rig.rejections).extracting(Rejection::reason).containsExactly(Reason.LATE);
    }
  }

  @Test
  void theSlowestOfManyProducersSetsTheWatermark() {
    try (Rig rig = new Rig(STREAM + "LATENESS 0 SECONDS PER k", SUMS)) {
      Random random = new Random(1);
      long[] reached = new long[20];
      IntStream.range(0, reached.length).forEach(k -> rig.send(k + ":1@0"));
      for (int i = 0; i < 1000; i++) {
        int k = random.nextInt(reached.length);
        reached[k] += random.nextInt(9);
        rig.send(k + ":1@" + reached[k]);
        assertThat(rig.deployment.query("sums").waitsFor().orElseThrow().watermark())
            .isEqualTo(Instant.ofEpochSecond(LongStream.of(reached).min().orElseThrow()));
      }
      assertThat(rig.rejections).isEmpty();
    }
  }

  @Test
  void anIdleStreamMovesWithTheClock() {
    try (Rig rig = new Rig(STREAM + "LATENESS 0 SECONDS IDLE AFTER 5 SECONDS", SUMS)) {
      List<String> sums = rig.results("sums");
      rig.send("5@12");
      rig.pass(12);
      assertThat(sums).isEmpty();
      rig.pass(1);
      assertThat(sums).containsExactly("{v=5}");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"u", "SHIFT(u, 1 HOUR)"})
  void aStreamThatNeverSpokeIsLeftOutOnceIdle(String quiet) {
    try (Rig rig =
        new Rig(
            STREAM,
            STREAM.replace(" s ", " u ") + "LATENESS 0 SECONDS IDLE AFTER 5 SECONDS",
            "CREATE VIEW two AS SELECT v FROM s UNION ALL SELECT v FROM " + quiet,
            SUMS.replace(" s ", " two "))) {
      List<String> sums = rig.results("sums");
      rig.send("1@1 2@11 4@21");
      assertThat(rig.deployment.query("sums").waitsFor().orElseThrow().stream()).isEqualTo("u");
      rig.pass(5);
      assertThat(sums).containsExactly("{v=1}", "{v=2}");
    }
  }

  @Test
  void aRowFarAheadOfTheClockMakesNoOtherLate() {
    try (Rig rig = new Rig(STREAM, SUMS)) {
      long now = Instant.parse("2024-03-01T09:00:00Z").getEpochSecond();
      rig.send("1@%d 2@%d 4@%d".formatted(now, now + 301, now + 300));
      rig.pass(1);
      rig.send("8@" + (now + 301));
      assertThat(rig.rejections).singleElement().asString().contains("s:2", "MAX AHEAD");
      assertThat(rig.counts()).isEqualTo(new StreamCounts("s", 3, 0, 0, 1, 0, 0));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1@1 2@2 64@86400 4@3 8@11,        7 8,  1",
    "1@1 2@86400 4@86401 8@86402,      1 14, 0",
    "1@1 2@86400 4@86399,              1 4 2, 0",
    "1@1 64@900000 2@86400 4@86401,    1 6,  1",
    "1@1 2@86400 4@900000 8@900001,    1 2 12, 0",
    "1@1 64@86400,                     1,    1",
  })
  void theNextRowConfirmsOrRefutesALeap(String rows, String expected, int refuted) {
    try (Rig rig = new Rig(STREAM + "MAX JUMP 1 HOUR", SUMS)) {
      List<String> sums = rig.results("sums");
      rig.send(rows);
      rig.end();
      assertThat(String.join(" ", sums).replaceAll("[{v=}]", "")).isEqualTo(expected);
      assertThat(rig.counts().ahead()).isEqualTo(refuted);
      assertThat(rig.rejections).hasSize(refuted).allMatch(row -> row.raw().contains("v=64"));
    }
  }

  @Test
  void aHeartbeatConfirmsALeap() {
    try (Rig rig = new Rig(STREAM + "MAX JUMP 1 HOUR", SUMS)) {
      List<String> sums = rig.results("sums");
      rig.send("1@1 2@86400");
      rig.engine.input("s").advanceTo(Instant.ofEpochSecond(90000));
      assertThat(sums).containsExactly("{v=1}", "{v=2}");
    }
  }

  @Test
  void anyDisorderWithinTheLatenessComesOutByTimeThenArrival() {
    record Event(long ts, int n) {}
    Random random = new Random(7);
    for (int round = 0; round < 40; round++) {
      int lateness = 1 + random.nextInt(1 << random.nextInt(22));
      int step = 2 + random.nextInt(1 << random.nextInt(12));
      List<Event> sent = new ArrayList<>();
      List<Integer> seen = new ArrayList<>();
      try (Engine engine = Millrace.newEngine()) {
        EventTime time =
            timeBy("ts", TimeUnit.NANOSECONDS).withLateness(Duration.ofNanos(lateness));
        List<Column> columns = List.of(Column.of("ts", Type.BIGINT), Column.of("n", Type.INT));
        Input<Map<String, ?>> input = engine.registerStream("s", columns, time);
        engine
            .query("SELECT n, COUNT(*) OVER (ROWS 1 PRECEDING) AS c FROM s")
            .subscribeToReusedRow(row -> seen.add(row.getInt(0)));
        long front = -100_000;
        for (int n = 0; n < 3000; n++) {
          front += random.nextInt(500) == 0 ? random.nextInt(5 * lateness) : random.nextInt(step);
          long ts = random.nextBoolean() ? front : front - random.nextInt(lateness + 1);
          long tied = n > 0 && random.nextInt(4) == 0 ? sent.get(random.nextInt(n)).ts() : ts;
          sent.add(new Event(tied >= front - lateness ? tied : ts, n));
          input.send(Map.of("ts", sent.get(n).ts(), "n", n));
        }
        engine.endInput(Ending.AT_LAST_ROW);
      }
      sent.sort(Comparator.comparingLong(Event::ts));
      assertThat(seen).isEqualTo(sent.stream().map(Event::n).toList());
    }
  }

  @Test
  void aCountOfSecondsNeedsItsUnit() {
    List<Column> columns = List.of(Column.of("ts", Type.BIGINT));
    try (Engine engine = Millrace.newEngine()) {
      assertThatThrownBy(() -> engine.registerStream("s", columns, timeBy("ts")))
          .hasMessageContaining("no unit");
      Input<Map<String, ?>> input =
          engine.registerStream("s", columns, timeBy("ts", TimeUnit.SECONDS));
      List<String> counts =
          Collected.from(
              engine.query("SELECT window_start, COUNT(*) AS n FROM s [TUMBLE 10 SECONDS]"));
      LongStream.of(0, 5, 10).forEach(second -> input.send(Map.of("ts", 1_700_000_000 + second)));
      engine.endInput(Ending.AT_LAST_ROW);
      assertThat(counts)
          .containsExactly(
              "{window_start=2023-11-14T22:13:20Z, n=2}",
              "{window_start=2023-11-14T22:13:30Z, n=1}");
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1_000_000})
  void aReplayIsTheSameAtAnySpeed(long pause) {
    try (Rig rig =
        new Rig(STREAM, "SELECT window_start, COUNT(*) AS n FROM s [TUMBLE 10 SECONDS]")) {
      List<String> counts = rig.results("q1");
      for (String row : List.of("1@3", "1@7", "1@10")) {
        rig.send(row);
        rig.pass(pause);
      }
      rig.end();
      assertThat(counts)
          .containsExactly(
              "{window_start=1970-01-01T00:00:00Z, n=2}",
              "{window_start=1970-01-01T00:00:10Z, n=1}");
    }
  }

  @ParameterizedTest
  @CsvSource({"10, 0", "11, 1"})
  void theClockRunsUpToAndIncludingTheGivenTime(long until, int expired) {
    try (Rig rig = new Rig(STREAM, "DSTREAM(SELECT v FROM s [RANGE 10 SECONDS])")) {
      List<String> left = rig.results("q1");
      rig.send("1@1 2@2");
      rig.engine.endInputAt(Instant.ofEpochSecond(until));
      assertThat(left).hasSize(expired);
    }
  }
}
