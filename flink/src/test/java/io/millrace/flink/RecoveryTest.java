package io.millrace.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Bindings;
import io.millrace.api.Deployment;
import io.millrace.api.Ending;
import io.millrace.api.Endpoint;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Input;
import io.millrace.api.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A job that is broken off and resumed writes what one engine does in an unbroken run. */
@Timeout(120)
class RecoveryTest {
  public record Trade(Instant ts, int n, String symbol, int qty) {}

  public record Sector(String symbol, String sector) {}

  private static final String TEXT =
      """
      CREATE STREAM trades (ts TIMESTAMP, n INT, symbol VARCHAR, qty INT) TIME BY ts LATENESS 3 SECONDS;
      CREATE TABLE sectors (symbol VARCHAR PRIMARY KEY, sector VARCHAR);
      CREATE QUERY sliding AS
        SELECT symbol, SUM(qty) AS total, LAST(n) AS newest FROM trades [RANGE 9 SECONDS] GROUP BY symbol;
      CREATE QUERY overall AS SELECT COUNT(*) AS c, MAX(n) AS most FROM trades [HOP 60 SECONDS EVERY 20 SECONDS];
      CREATE QUERY regrouped AS SELECT qty, COUNT(*) AS c FROM trades [PARTITION BY symbol ROWS 3] GROUP BY qty;
      CREATE QUERY paired AS
        SELECT a.n AS one, b.n AS other FROM trades a JOIN trades b WITHIN 2 SECONDS ON a.qty = b.qty AND a.n + 1 = b.n;
      CREATE QUERY by_sector AS
        SELECT sector, COUNT(*) AS c FROM trades [TUMBLE 7 SECONDS] t JOIN sectors s ON t.symbol = s.symbol GROUP BY sector;
      CREATE QUERY falls AS SELECT * FROM trades MATCH_RECOGNIZE (
        PARTITION BY symbol MEASURES A.n AS first, LAST(B.n) AS last PATTERN (A B+) DEFINE B AS qty < PREV(qty));
      CREATE QUERY whole AS SELECT MAX(n) AS most FROM SHIFT(trades, 1 SECOND) [RANGE 4 SECONDS];
      CREATE QUERY chained AS SELECT n FROM trades WHERE qty > :least;
      """;

  private static final Program PROGRAM = Millrace.compile(TEXT);

  /** Gives nothing before its input ends, so its savepoint names no file. */
  private static final Program HOURLY =
      Millrace.compile(
          """
          CREATE STREAM trades (ts TIMESTAMP, n INT, symbol VARCHAR, qty INT) TIME BY ts LATENESS 3 SECONDS;
          CREATE TABLE sectors (symbol VARCHAR PRIMARY KEY, sector VARCHAR);
          CREATE QUERY keyed AS SELECT symbol, LAST(n) AS newest, SUM(qty) AS total
            FROM trades [TUMBLE 1 HOUR] GROUP BY symbol;
          CREATE QUERY overall AS SELECT COUNT(*) AS c FROM trades [TUMBLE 1 HOUR] WHERE qty > :least;
          CREATE QUERY whole AS SELECT sector, COUNT(*) AS c
            FROM SHIFT(trades, 1 MINUTE) [TUMBLE 1 HOUR] t JOIN sectors s ON t.symbol = s.symbol GROUP BY sector;
          """);

  private static final int ROWS = 12_000;
  private static final List<Sector> SECTORS =
      List.of(new Sector("s1", "oil"), new Sector("s2", "oil"), new Sector("s3", "gas"));

  /** Past this row the source crawls, so that the test has time to act. */
  private static volatile long brake;

  private static volatile long reached;
  private static Cluster cluster;

  @TempDir Path unbroken;
  @TempDir Path folder;
  private Program program = PROGRAM;

  @BeforeAll
  static void startCluster() throws Exception {
    cluster = new Cluster();
  }

  @AfterAll
  static void stop() throws Exception {
    cluster.close();
  }

  @Test
  void aJobSurvivesTheLossOfATaskManager() throws Exception {
    Cluster.Job job = start(graph(3, 40), ROWS / 3);
    cluster.checkpoint(job);
    runTo(job, ROWS / 2);

    cluster.flink.terminateTaskManager(0).get();
    cluster.flink.startTaskManager();
    brake = ROWS;
    job.finish();

    AccessExecutionGraph finished = cluster.flink.getArchivedExecutionGraph(job.id()).get();
    assertThat(finished.getCheckpointStatsSnapshot().getCounts().getNumberOfRestoredCheckpoints())
        .isPositive();
    assertUnbroken();
  }

  @Test
  void aSavepointTakenAtParallelism2IsRestoredAt3() throws Exception {
    Cluster.Job job = start(graph(2, 40), ROWS / 2);
    String savepoint = cluster.stop(job, folder.resolve("saved"));
    assertThat(reached).isLessThan(ROWS - 1);

    brake = ROWS;
    assertThatThrownBy(() -> cluster.submit(Cluster.from(savepoint, graph(3, 41))).finish())
        .rootCause()
        .hasMessage("the state is of other streams, queries or parameters than the job has");
    cluster.submit(Cluster.from(savepoint, graph(3, 40))).finish();

    assertUnbroken();
  }

  /** The fixture is never made again. It was taken at parallelism 2, half-way through the rows. */
  @Test
  void aSavepointOfFormat1IsRestored() throws Exception {
    program = HOURLY;
    brake = ROWS;

    cluster
        .submit(
            Cluster.from(getClass().getResource("savepoint-1").toURI().toString(), graph(3, 40)))
        .finish();

    assertUnbroken();
  }

  private static Cluster.Job start(JobGraph graph, long row) throws Exception {
    reached = 0;
    brake = row;
    Cluster.Job job = cluster.submit(graph);
    runTo(job, row);
    cluster.checkpoint(job);
    cluster.awaitEnd(job, "enter sectors");
    return job;
  }

  private static void runTo(Cluster.Job job, long row) throws Exception {
    brake = row;
    job.await(() -> reached >= row);
  }

  private void assertUnbroken() throws Exception {
    try (Engine engine = Millrace.newEngine(new EngineOptions().threadConfined());
        Deployment _ = engine.deploy(program, bindings(unbroken, 40))) {
      SECTORS.forEach(engine.input("sectors", Sector.class)::send);
      Input<Trade> trades = engine.input("trades", Trade.class);
      LongStream.range(0, ROWS).mapToObj(RecoveryTest::trade).forEach(trades::send);
      engine.endInput(Ending.AT_LAST_ROW);
    }
    for (Program.QueryInfo query : program.queries()) {
      assertThat(Cluster.committed(folder.resolve(query.name())).stream().sorted().toList())
          .as(query.name())
          .isNotEmpty()
          .isEqualTo(Files.readAllLines(unbroken.resolve(query.name())).stream().sorted().toList());
    }
  }

  /** Forty rows share a second, and each may be two seconds behind. */
  private static Trade trade(long n) {
    SplittableRandom random = new SplittableRandom(n);
    Instant time = Instant.ofEpochSecond(2 + n / 40 - random.nextInt(3));
    return new Trade(time, (int) n, "s" + random.nextInt(20), random.nextInt(50));
  }

  private static Trade generate(long n) throws InterruptedException {
    reached = n;
    if (n > brake) {
      Thread.sleep(20);
    }
    return trade(n);
  }

  private Bindings bindings(Path outputs, int least) {
    Bindings bindings = new Bindings().parameter("least", least);
    for (Program.QueryInfo query : program.queries()) {
      bindings.output(query.name(), Endpoint.file(outputs.resolve(query.name()).toString()));
    }
    return bindings;
  }

  /** The symbols are dealt out before the stream enters, so its producers change with a rescale. */
  private JobGraph graph(int parallelism, int least) {
    Configuration configuration = new Configuration();
    configuration.setString("pipeline.max-parallelism", "8");
    // A job ends with a checkpoint, and waits for the next if a task that is finishing fails that.
    configuration.setString("execution.checkpointing.interval", "2 s");
    configuration.setString(
        "execution.checkpointing.dir", folder.resolve("kept").toUri().toString());
    configuration.setString("restart-strategy.type", least == 40 ? "fixed-delay" : "none");
    configuration.setString("restart-strategy.fixed-delay.attempts", "3");
    configuration.setString("restart-strategy.fixed-delay.delay", "100 ms");
    StreamExecutionEnvironment environment = Cluster.environment(parallelism, configuration);
    DataStream<Trade> trades =
        environment
            .fromSource(
                new DataGeneratorSource<>(
                    RecoveryTest::generate, ROWS, TypeInformation.of(Trade.class)),
                WatermarkStrategy.noWatermarks(),
                "trades")
            .uid("trades")
            .setParallelism(1)
            .keyBy(Trade::symbol)
            .map(trade -> trade);
    new FlinkJob(environment, program)
        .input("trades", trades)
        .input("sectors", environment.fromData(SECTORS).uid("sectors"))
        .deploy(bindings(folder, least));
    return environment.getStreamGraph().getJobGraph();
  }
}
