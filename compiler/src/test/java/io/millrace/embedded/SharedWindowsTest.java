package io.millrace.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Input;
import io.millrace.api.OperatorStatus;
import io.millrace.api.Query;
import io.millrace.api.QueryFailedException;
import io.millrace.api.QueryStatus;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Queries that share the totals of their slices, and that come and go while rows flow. */
class SharedWindowsTest {
  /** The query has the stream put its rows in order, whichever others are running. */
  private static final String STREAM =
      """
      CREATE STREAM s (ts TIMESTAMP, k VARCHAR, v INT, x DOUBLE) TIME BY ts LATENESS %d SECONDS;
      CREATE QUERY latest AS SELECT k FROM s [ROWS 1]\
      """;

  private static final int QUERIES = 12;
  private static final int STEPS = 150;

  /** Each takes the least value of a row, and a threshold. */
  static Stream<Arguments> cases() {
    return Stream.of(
            "SELECT k, SUM(x) FROM s [TUMBLE 5] WHERE v > %d GROUP BY k HAVING COUNT(*) > %d",
            "SELECT AVG(x), MAX(k) FROM s [HOP 7 EVERY 3] WHERE v <> %d HAVING SUM(v) > %d",
            "SELECT k, SUM(x) FROM s [RANGE 7 SLIDE 3] WHERE v > %d GROUP BY k HAVING MAX(v) > %d",
            """
            ISTREAM(SELECT SUM(n) FROM (SELECT k, COUNT(*) AS n FROM s [TUMBLE 4] WHERE v > %d
              GROUP BY k HAVING n > %d) [RANGE 5])\
            """)
        .flatMap(query -> Stream.of(Arguments.of(query, 0), Arguments.of(query, 4)));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void eachGivesWhatItGivesAloneAndAsSoon(String query, int lateness) throws IOException {
    int seed = Integer.getInteger("millrace.seed", 1);
    List<String> together = new Run(query, lateness, seed, any -> true).results();
    assertThat(together).hasSizeGreaterThan(5 * QUERIES);
    for (int number = 0; number < QUERIES; number++) {
      String start = number + ": ";
      assertThat(together.stream().filter(result -> result.startsWith(start)))
          .containsExactlyElementsOf(
              new Run(query, lateness, seed, Integer.valueOf(number)::equals).results());
    }
  }

  @Test
  void followersMeetTheLimitThatStoppedTheirLeader() {
    try (Engine engine = Millrace.newEngine(new EngineOptions().stateLimit(40_000))) {
      engine.deploy(engine.compile(STREAM.formatted(0)));

      List<Query> queries =
          IntStream.range(0, 4)
              .mapToObj(n ->
                  engine.query(
                      "SELECT k FROM s [HOP 100 EVERY 10] GROUP BY k HAVING COUNT(*) > %d"
                          .formatted(n)))
              .toList();
      Input<Object[]> input = engine.input("s", Object[].class);

      assertThatThrownBy(() ->
              IntStream.range(0, 10_000)
                  .forEach(n -> input.send(new Object[] {Instant.EPOCH, "k" + n, 1, 1.0})))
          .isInstanceOf(QueryFailedException.class);

      assertThat(queries).allMatch(each -> each.status().state() == QueryStatus.State.FAILED);
    }
  }

  /** Every run of a seed makes the same choices, and leaves out those about other queries. */
  private static final class Run {
    private final String text;
    private final int lateness;
    private final IntPredicate wanted;
    private final SplittableRandom random;
    private final Map<Integer, Query> running = new LinkedHashMap<>();
    private final List<String> results = new ArrayList<>();
    private Engine engine = Millrace.newEngine();
    private int step;

    Run(String text, int lateness, int seed, IntPredicate wanted) {
      this.text = text;
      this.lateness = lateness;
      this.wanted = wanted;
      random = new SplittableRandom(seed);
    }

    List<String> results() throws IOException {
      engine.deploy(engine.compile(STREAM.formatted(lateness)));
      IntStream.range(0, QUERIES - 3).forEach(this::start);
      for (long time = 10; step < STEPS; step++) {
        time += random.nextInt(40) == 0 ? 20 : random.nextInt(3) / 2;
        send(Instant.ofEpochSecond(time - random.nextInt(lateness + 1)));
        int number = random.nextInt(QUERIES);
        switch (step == STEPS * 2 / 3 ? -1 : random.nextInt(16)) {
          case -1 -> restart();
          case 0 -> start(number);
          case 1 -> stop(number);
          case 2, 3 -> noteStatus(number);
          default -> {}
        }
      }
      engine.endInput(Ending.AT_LAST_ROW);
      engine.close();
      return results;
    }

    private void send(Instant time) {
      Object[] row = {time, "k" + random.nextInt(3), random.nextInt(5), random.nextDouble()};
      engine.input("s", Object[].class).send(row);
    }

    private void start(int number) {
      if (wanted.test(number) && !running.containsKey(number)) {
        String query = text.formatted(number % 6 == 0 ? 1 : 0, number % 3);
        Query started = engine.query("CREATE QUERY r" + number + " AS " + query);
        started.subscribeToReusedRow(
            row -> results.add(number + ": " + step + " " + row.time() + " " + row));
        running.put(number, started);
      }
    }

    private void stop(int number) {
      if (running.containsKey(number)) {
        running.remove(number).close();
      }
    }

    private void noteStatus(int number) {
      if (running.containsKey(number)) {
        QueryStatus status = running.get(number).status();
        // An index keeps rows from a scan, so its count depends on the other queries.
        List<Long> counts =
            status
                .plan()
                .all()
                .filter(each -> !each.inputs().isEmpty())
                .map(OperatorStatus::rowsOut)
                .toList();
        results.add(number + ": " + counts + " " + status.waitsFor());
      }
    }

    private void restart() throws IOException {
      ByteArrayOutputStream saved = new ByteArrayOutputStream();
      engine.checkpoint(saved);
      engine.close();
      engine = Millrace.newEngine();
      engine.restore(new ByteArrayInputStream(saved.toByteArray()));
      engine.deploy(engine.compile(STREAM.formatted(lateness)));
      List<Integer> numbers = List.copyOf(running.keySet());
      running.clear();
      numbers.forEach(this::start);
    }
  }
}
