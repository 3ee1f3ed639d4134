package io.millrace.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Bindings;
import io.millrace.api.ColumnBatch;
import io.millrace.api.Deployment;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Program;
import io.millrace.api.Query;
import io.millrace.api.QueryFailedException;
import io.millrace.api.QueryStatus;
import io.millrace.api.Rejection;
import io.millrace.runtime.engine.LocalEngine;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Shards on their threads, with several rounds under way. The random queries have few rows. */
@Timeout(120)
public class ShardsTest {
  private static final String INPUTS =
      """
      CREATE STREAM s (ts TIMESTAMP, k VARCHAR, g INT, v INT) TIME BY ts;
      CREATE STREAM u (ts TIMESTAMP, k VARCHAR, g INT, v INT) TIME BY ts LATENESS 2 SECONDS;
      CREATE TABLE t (g INT PRIMARY KEY, v INT);
      """;

  /** The rows of each call. An engine is replaced between two. */
  private static final int[] CALLS = {4_500, 301, 7_000, 3};

  private static final Set<String> THREADS = ConcurrentHashMap.newKeySet();

  /** Notes the thread that calls it. */
  public static int noted(int value) {
    THREADS.add(Thread.currentThread().getName());
    return value;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k, AVG(v), MAX(v) FROM s [RANGE 3] GROUP BY k",
        "SELECT k, SUM(v) FROM u [HOP 6 EVERY 2] GROUP BY k",
        "SELECT COUNT(*), MAX(k), AVG(v) FROM s [RANGE 5 SLIDE 2]",
        "SELECT SUM(v), MIN(k) FROM u [HOP 6 EVERY 2]",
        "SELECT SUM(u.v * t.v) FROM u [TUMBLE 3] JOIN t ON u.g = t.g",
        "SELECT k, COUNT(*) FROM s [PARTITION BY k SESSION 500 MILLISECONDS]",
        "SELECT s.g, SUM(u.v) FROM s [RANGE 1] JOIN u [RANGE 1] ON s.k = u.k GROUP BY s.g",
        "SELECT s.k, u.v FROM s LEFT JOIN u WITHIN 200 MILLISECONDS ON s.k = u.k",
        "SELECT k, SUM(v) AS n FROM s [TUMBLE 2] GROUP BY k ORDER BY n DESC LIMIT 3",
        "SELECT k, SUM(100 / v) FROM s [RANGE 2] WHERE regexp_like(k, '[1-5]$') GROUP BY k",
        """
        SELECT * FROM s MATCH_RECOGNIZE (PARTITION BY k MEASURES A.v + C.v AS v PATTERN (A B+ C)
          WITHIN 3 SECONDS DEFINE B AS v < PREV(v), C AS v > PREV(v))\
        """
      })
  void eachInstantIsThatOfOneThreadAfterRestoresAtAnyParallelism(String query) throws IOException {
    Program program = Millrace.compile(INPUTS + query);
    Played single = play(program, 1);
    Played sharded = play(program, 2, 1, 3, 4);

    assertThat(single.rows).hasSizeGreaterThan(10);
    assertThat(sharded.rows).isSortedAccordingTo(Result.BY_INSTANT);
    assertThat(sorted(sharded.rows)).isEqualTo(sorted(single.rows));
    assertThat(sharded.sizes).isEqualTo(single.sizes);
    assertThat(sharded.rejections.stream().sorted().toList())
        .isEqualTo(single.rejections.stream().sorted().toList());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k, LAG(v) OVER (PARTITION BY k) FROM s",
        "SELECT k, SUM(v) AS n FROM s [TUMBLE 2] GROUP BY k ORDER BY n, k"
      })
  void anOrderWithinAnInstantIsKept(String query) throws IOException {
    Program program = Millrace.compile(INPUTS + query);

    assertThat(play(program, 3, 2).rows).isNotEmpty().isEqualTo(play(program, 1).rows);
  }

  @Test
  void shardsWorkOnThreadsAndListenersOnTheSenders() {
    try (Engine engine = Millrace.newEngine(new EngineOptions().parallelism(2))) {
      engine.deploy(
          engine.compile(
              INPUTS + "CREATE FUNCTION noted AS JAVA '%s.noted'".formatted(getClass().getName())));
      Query query = engine.query("SELECT k, SUM(noted(v)) FROM s [TUMBLE 1] GROUP BY k");
      Set<Thread> listeners = ConcurrentHashMap.newKeySet();
      query.subscribeToReusedRow(_ -> listeners.add(Thread.currentThread()));

      send(engine, "s", rows(0, 30_000, 0));

      assertThat(THREADS).containsExactly("millrace-shard");
      assertThat(listeners).containsExactly(Thread.currentThread());
      assertThat(query.status().rowsIn()).isEqualTo(30_000);
    }
  }

  @Test
  void aBadRowOfABatchIsRejectedInItsPlace() {
    List<List<String>> seen = new ArrayList<>();
    for (int parallelism : List.of(1, 2)) {
      List<String> lines = new ArrayList<>();
      EngineOptions options =
          new EngineOptions()
              .parallelism(parallelism)
              .onRejection(row -> lines.add(row.toString()));
      try (Engine engine = Millrace.newEngine(options)) {
        engine.deploy(engine.compile(INPUTS));
        Query query = engine.query("SELECT k, COUNT(*) FROM s GROUP BY k");
        ColumnBatch batch = rows(0, 2_000, 0);
        Object[] times = (Object[]) batch.columns().get("ts");
        times[512] = Instant.EPOCH;
        times[900] = Instant.EPOCH;
        times[1_500] = null;
        send(engine, "s", batch);
        assertThat(lines).map(line -> line.split(":", 3)[1]).containsExactly("513", "901", "1501");
        lines.addAll(Collected.from(query).stream().sorted().toList());
      }
      seen.add(lines);
    }
    assertThat(seen.getLast()).isEqualTo(seen.getFirst());
  }

  @Test
  void anEditKeepsTheStateOfAllShards() {
    String text =
        INPUTS + "CREATE QUERY q AS SELECT k, COUNT(*) AS n FROM s GROUP BY k HAVING n > ";
    List<List<String>> relations = new ArrayList<>();
    for (int parallelism : List.of(1, 3)) {
      try (Engine engine = Millrace.newEngine(new EngineOptions().parallelism(parallelism))) {
        Deployment deployment = engine.deploy(engine.compile(text + 1_000));
        send(engine, "s", rows(0, 1_000, 0));
        deployment.replace(deployment.compile(text + 10), new Bindings());
        send(engine, "s", rows(1_000, 1_000, 0));
        engine.endInput(Ending.AT_LAST_ROW);
        relations.add(Collected.from(deployment.query("q")).stream().sorted().toList());
      }
    }
    assertThat(relations.getLast()).isNotEmpty().isEqualTo(relations.getFirst());
  }

  /**
   * The rows that fail enter before the checkpoint, and all but one leave after it in the same
   * instant.
   */
  @Test
  void aFailureThatIsWithdrawnAfterARestoreIsNotReported() throws IOException {
    Program program = Millrace.compile(INPUTS + "SELECT k, 1 / v FROM s [PARTITION BY k ROWS 1]");
    List<Rejection> rejections = new ArrayList<>();
    ByteArrayOutputStream state = new ByteArrayOutputStream();
    for (int v = 0; v <= 1; v++) {
      try (Engine engine =
          Millrace.newEngine(new EngineOptions().parallelism(3).onRejection(rejections::add))) {
        if (v > 0) {
          engine.restore(new ByteArrayInputStream(state.toByteArray()));
        }
        engine.deploy(program);
        for (int key = 0; key < 9 - v; key++) {
          engine.input("s").send(Map.of("ts", Instant.EPOCH, "k", "k" + key, "v", v));
        }
        engine.checkpoint(state);
        engine.input("s").advanceTo(Instant.ofEpochSecond(v));
      }
    }
    assertThat(rejections).singleElement().asString().contains("division by zero");
  }

  /** One heartbeat closes a thousand windows for each key. */
  @Test
  void aRoundMayGiveMoreResultsThanFitInMemory() {
    List<List<Result>> outputs = new ArrayList<>();
    for (int parallelism : List.of(1, 2)) {
      EngineOptions options = new EngineOptions().parallelism(parallelism).stateLimit(1 << 20);
      try (Engine engine = Millrace.newEngine(options)) {
        engine.deploy(engine.compile(INPUTS));
        List<Result> results = new ArrayList<>();
        collect(engine.query("SELECT k, SUM(v) FROM s [HOP 1000 EVERY 1] GROUP BY k"), results);
        send(engine, "s", rows(0, 60, 0));
        engine.input("s").advanceTo(Instant.ofEpochSecond(2_000));
        outputs.add(results);
      }
    }
    assertThat(outputs.getLast()).hasSizeGreaterThan(40_000).isSortedAccordingTo(Result.BY_INSTANT);
    assertThat(sorted(outputs.getLast())).isEqualTo(sorted(outputs.getFirst()));
  }

  @Test
  void theStateLimitIsForAllShardsAndStopsOnlyItsQuery() {
    try (Engine engine =
        Millrace.newEngine(new EngineOptions().parallelism(4).stateLimit(1 << 20))) {
      engine.deploy(engine.compile(INPUTS));
      Query large = engine.query("SELECT k, ts FROM s [PARTITION BY k ROWS 1000 RANGE 1 HOUR]");
      Query small = engine.query("SELECT k, COUNT(*) FROM s [TUMBLE 1] GROUP BY k");

      assertThatThrownBy(() -> send(engine, "s", rows(0, 40_000, 0)))
          .isInstanceOf(QueryFailedException.class)
          .hasMessageContaining("limit of 1024 KiB");

      assertThat(large.status().state()).isEqualTo(QueryStatus.State.FAILED);
      assertThat(small.status().rowsIn()).isEqualTo(40_000);
      assertThat(small.status().state()).isEqualTo(QueryStatus.State.RUNNING);
    }
  }

  private record Result(long time, boolean isInsertion, String text) {
    static final Comparator<Result> BY_INSTANT =
        Comparator.comparingLong(Result::time).thenComparing(Result::isInsertion);
  }

  /** Sizes are those of the output after each call. */
  private record Played(List<Result> rows, List<Integer> sizes, List<String> rejections) {}

  private static List<Result> sorted(List<Result> rows) {
    return rows.stream().sorted(Result.BY_INSTANT.thenComparing(Result::text)).toList();
  }

  private static void collect(Query query, List<Result> results) {
    query.subscribeToReusedRow(
        row -> results.add(new Result(row.timeNanos(), !row.isRetraction(), row.toString())));
  }

  /** The engines take the parallelisms in turn. */
  private static Played play(Program program, int... parallelisms) throws IOException {
    Played played = new Played(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    ByteArrayOutputStream state = new ByteArrayOutputStream();
    for (int call = 0, sent = 0; call < CALLS.length; sent += CALLS[call++]) {
      EngineOptions options =
          new EngineOptions()
              .parallelism(parallelisms[call % parallelisms.length])
              .onRejection(rejection -> played.rejections.add(rejection.toString()));
      try (Engine engine = Millrace.newEngine(options)) {
        if (call > 0) {
          engine.restore(new ByteArrayInputStream(state.toByteArray()));
        }
        int known = played.rows.size();
        Deployment deployment = engine.deploy(program);
        assertThat(((LocalEngine) engine).backstage().queriesOnOneThread(deployment).keySet())
            .isSubsetOf("the parallelism is 1");
        collect(deployment.queries().getFirst(), played.rows);
        played.rows.subList(known, played.rows.size()).clear(); // a changelog's present rows
        for (int g = 0; g < 20; g++) {
          engine.input("t").send(Map.of("g", g, "v", g + call));
        }
        send(engine, "s", rows(sent, CALLS[call], 0));
        send(engine, "u", rows(sent, CALLS[call], 1_000));
        played.sizes.add(played.rows.size());
        state.reset();
        engine.checkpoint(state);
        if (call == CALLS.length - 1) {
          engine.endInput(Ending.DRAIN);
        }
      }
    }
    return played;
  }

  private static void send(Engine engine, String stream, ColumnBatch rows) {
    engine.input(stream, ColumnBatch.class).send(rows);
  }

  /** Seven rows share each 30 milliseconds, unless they are delayed by up to so many. */
  private static ColumnBatch rows(int first, int count, int maxDelay) {
    SplittableRandom random = new SplittableRandom(first + maxDelay);
    return new ColumnBatch(
        count,
        Map.of(
            "ts",
            column(
                count,
                i -> Instant.ofEpochMilli((first + i) / 7 * 30L - random.nextInt(maxDelay + 1))),
            "k",
            column(count, _ -> "k" + random.nextInt(200)),
            "g",
            random.ints(count, 0, 20).toArray(),
            "v",
            random.ints(count, 0, 50).toArray()));
  }

  private static Object[] column(int count, IntFunction<Object> values) {
    return IntStream.range(0, count).mapToObj(values).toArray();
  }
}
