package io.millrace.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Change;
import io.millrace.api.DeploymentException;
import io.millrace.api.Program;
import io.millrace.api.Rejection;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class FlinkJobTest {
  /** A row, and the watermark that Flink is to give after it, if that is above 0. */
  public record Reading(Instant ts, String sensor, long mark) {}

  public record Count(String sensor, long n) {}

  public record Trade(Instant ts, String symbol, double price) {}

  public record Mean(String symbol, double mean) {}

  public record Point(int x, String label) {}

  /** A column of each type. */
  public record Every(
      Instant ts,
      Boolean flag,
      Float small,
      BigDecimal amount,
      String text,
      LocalDate date,
      Duration length,
      List<Integer> items,
      Map<String, Long> counts,
      Point point) {}

  private record Stamped(Object value, Long timestamp) {}

  private static final String READINGS =
      "CREATE STREAM readings (ts TIMESTAMP, sensor VARCHAR) TIME BY ts";
  private static final String COUNTS =
      "; SELECT sensor, COUNT(*) AS n FROM readings [%s] GROUP BY sensor";

  private static final Queue<Stamped> RECORDS = new ConcurrentLinkedQueue<>();
  private static final AtomicLong WATERMARK = new AtomicLong();
  private static Cluster cluster;

  private final StreamExecutionEnvironment environment =
      Cluster.environment(2, new Configuration());

  @BeforeAll
  static void start() throws Exception {
    cluster = new Cluster();
  }

  @AfterAll
  static void stop() throws Exception {
    cluster.close();
  }

  @BeforeEach
  void forget() {
    RECORDS.clear();
    WATERMARK.set(0);
  }

  @Test
  void theManualsJobRuns() throws Exception {
    DataStream<Trade> trades =
        environment.fromData(List.of(new Trade(at(1), "ACME", 10), new Trade(at(2), "ACME", 11)));
    Program program =
        Millrace.compile(
            """
            CREATE STREAM trades (ts TIMESTAMP, symbol VARCHAR, price DOUBLE) TIME BY ts;
            CREATE QUERY means AS SELECT symbol, AVG(price) AS mean FROM trades [TUMBLE 1 MINUTE] GROUP BY symbol;
            """);

    FlinkDeployment deployment =
        new FlinkJob(environment, program).input("trades", trades).deploy();
    DataStream<Mean> means = deployment.results("means", Mean.class);
    deployment.rejections().print();
    means.sinkTo(new Keeping<>());
    cluster.submit(environment).finish();

    assertThat(RECORDS.stream().map(Stamped::value)).containsExactly(new Mean("ACME", 10.5));
  }

  @Test
  void flinksWatermarkCoversAllOfItsMillisecond() throws Exception {
    FlinkDeployment deployment =
        deploy(
            READINGS + COUNTS.formatted("TUMBLE 1 SECOND"),
            new Reading(at(999_999_999), "a", 998),
            new Reading(at(999_000_000), "a", 999),
            new Reading(at(999_999_999), "late", 0),
            new Reading(at(1_000_000_000), "a", 0),
            new Reading(null, "timeless", 0));
    deployment.results("q1", Count.class).sinkTo(new Keeping<>());
    deployment.rejections().map(Rejection::toString).sinkTo(new Keeping<>());
    cluster.submit(environment).finish();

    assertThat(RECORDS)
        .containsExactlyInAnyOrder(
            new Stamped(new Count("a", 2), 999L),
            new Stamped(new Count("a", 1), 1_999L),
            new Stamped(
                "readings:3: the row is late: its time, 1970-01-01T00:00:00.999999999Z, is before"
                    + " the watermark, 1970-01-01T00:00:01Z",
                null),
            new Stamped("readings:5: column ts has no value, and cannot be NULL", null));
  }

  @Test
  void flinksLastWatermarkLetsNothingExpire() throws Exception {
    deploy(
            READINGS + COUNTS.formatted("RANGE 5 SECONDS"),
            new Reading(at(7_000_000_000L), "b", 0),
            new Reading(at(1), "a", 0))
        .changes("q1", Count.class)
        .rebalance()
        .sinkTo(new Keeping<>());
    cluster.submit(environment).finish();

    assertThat(RECORDS.stream().map(Stamped::value))
        .containsExactlyInAnyOrder(
            new Change<>(at(1), false, new Count("a", 1)),
            new Change<>(at(5_000_000_001L), true, new Count("a", 1)),
            new Change<>(at(7_000_000_000L), false, new Count("b", 1)));
  }

  @Test
  void resultsAndWatermarksComeWhileTheInputGoesOn() throws Exception {
    job(READINGS + " LATENESS 2 SECONDS" + COUNTS.formatted("TUMBLE 1 SECOND"))
        .input("readings", endless())
        .deploy()
        .results("q1", Count.class)
        .sinkTo(new Keeping<>())
        .setParallelism(1);
    Cluster.Job job = cluster.submit(environment);
    job.await(() -> WATERMARK.get() >= 2_999);
    cluster.flink.cancelJob(job.id()).get();
    job.outcome().get();

    assertThat(WATERMARK).hasValue(2_999);
    assertThat(RECORDS.stream().map(Stamped::timestamp)).containsExactly(999L, 1_999L, 2_999L);
  }

  /** Flink's generator says that it is bounded, however many rows it has. */
  private static final class Endless extends DataGeneratorSource<Reading> {
    Endless() {
      super(FlinkJobTest::upToTheFifthSecond, Long.MAX_VALUE, TypeInformation.of(Reading.class));
    }

    @Override
    public Boundedness getBoundedness() {
      return Boundedness.CONTINUOUS_UNBOUNDED;
    }
  }

  private DataStream<Reading> endless() {
    return environment
        .fromSource(new Endless(), WatermarkStrategy.noWatermarks(), "readings")
        .setParallelism(1);
  }

  private static Reading upToTheFifthSecond(long n) throws InterruptedException {
    Thread.sleep(5);
    return new Reading(Instant.ofEpochSecond(Math.min(n, 5)), "a", 0);
  }

  @Test
  void valuesOfEveryTypeCrossTheShuffles() throws Exception {
    List<Every> rows =
        List.of(
            new Every(
                at(1),
                true,
                1.5f,
                new BigDecimal("12345678901234567890.25"),
                "é😀",
                LocalDate.of(2024, 2, 29),
                Duration.ofNanos(3),
                List.of(1, 2),
                Map.of("a", 7L),
                new Point(1, "p")),
            new Every(at(2), null, null, null, null, null, null, null, null, null));
    job("""
    CREATE STREAM s (ts TIMESTAMP, flag BOOLEAN, small FLOAT, amount DECIMAL(30,2), text VARCHAR, "date" DATE,
      length INTERVAL, items ARRAY<INT>, counts MAP<VARCHAR,BIGINT>, point ROW<x INT, label VARCHAR>) TIME BY ts;
    ISTREAM(SELECT * FROM s [PARTITION BY text ROWS 1])\
    """)
        .input("s", environment.fromData(rows).rebalance().map(row -> row))
        .deploy()
        .results("q1", Every.class)
        .rebalance()
        .sinkTo(new Keeping<>());

    cluster.submit(environment).finish();

    assertThat(RECORDS.stream().map(Stamped::value)).containsExactlyInAnyOrderElementsOf(rows);
  }

  /** One producer runs ahead while the other is idle, and that then sends a row from the past. */
  @ParameterizedTest
  @ValueSource(strings = {"readings", "SHIFT(readings, 0 SECONDS)"})
  void aRowThatAnIdleProducerSendsTooLateIsRejected(String from) throws Exception {
    DataStream<Reading> rows =
        environment
            .fromSequence(0, 1)
            .transform("producers", TypeInformation.of(Reading.class), new Straggling());
    FlinkDeployment deployment =
        job(READINGS
                + "; SELECT sensor, COUNT(*) AS n FROM %s [TUMBLE 1 SECOND] GROUP BY sensor"
                    .formatted(from))
            .input("readings", rows)
            .deploy();
    deployment.results("q1", Count.class).sinkTo(new Keeping<>());
    deployment.rejections().map(each -> each.reason() + " " + each.raw()).sinkTo(new Keeping<>());

    cluster.submit(environment).finish();

    assertThat(RECORDS.stream().map(Stamped::value))
        .containsExactlyInAnyOrder(
            new Count("a", 1), "LATE {ts=1970-01-01T00:00:00.000000002Z, sensor=a}");
  }

  private static final class Straggling extends AbstractStreamOperator<Reading>
      implements OneInputStreamOperator<Long, Reading>, BoundedOneInput {
    @Override
    public void processElement(StreamRecord<Long> element) {}

    @Override
    public void processWatermark(org.apache.flink.streaming.api.watermark.Watermark mark) {}

    @Override
    public void endInput() throws InterruptedException {
      if (getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0) {
        output.collect(new StreamRecord<>(new Reading(at(1), "a", 0)));
        output.emitWatermark(new org.apache.flink.streaming.api.watermark.Watermark(5_000));
        return;
      }
      output.emitWatermarkStatus(WatermarkStatus.IDLE);
      MailboxExecutor timers = getContainingTask().getMailboxExecutorFactory().createExecutor(-1);
      while (RECORDS.isEmpty()) {
        timers.yield();
      }
      output.emitWatermarkStatus(WatermarkStatus.ACTIVE);
      output.collect(new StreamRecord<>(new Reading(at(2), "a", 0)));
    }
  }

  @Test
  void whatCannotWorkIsRefusedBeforeTheJobStarts() {
    String counts = COUNTS.formatted("RANGE 5 SECONDS");
    Reading one = new Reading(at(1), "a", 0);

    assertThatThrownBy(() -> job(READINGS + counts).deploy())
        .isInstanceOf(DeploymentException.class)
        .hasMessage("readings has no input, and no FROM clause");
    assertThatThrownBy(
            () -> job(READINGS + counts).input("readings", environment.fromData(new Count("a", 1))))
        .hasMessageEndingWith("has nothing for column ts");
    assertThatThrownBy(() -> deploy(READINGS + COUNTS.formatted("ROWS :n"), one))
        .hasMessage("query q1 needs a value for :n");
    assertThatThrownBy(() -> deploy(READINGS + counts, one).results("q1", Count.class))
        .hasMessage("query q1 gives a changelog, so ask for its changes");
    assertThatThrownBy(() -> deploy(READINGS + counts + " INTO HTTP 'http://127.0.0.1/'", one))
        .hasMessageStartingWith("q1: Flink writes files and Kafka topics, but not http");
    assertThatThrownBy(() ->
            job(READINGS + counts + " INTO FILE 'counts'").input("readings", endless()).deploy())
        .hasMessage(
            "q1: a job that has no end commits its files at checkpoints, and this one takes none");
    environment.setRuntimeMode(RuntimeExecutionMode.BATCH);
    assertThatThrownBy(() -> deploy(READINGS + counts, one)).hasMessageContaining("STREAMING mode");
  }

  private FlinkJob job(String text) {
    return new FlinkJob(environment, Millrace.compile(text));
  }

  private FlinkDeployment deploy(String text, Reading... readings) {
    DataStream<Reading> rows =
        environment
            .fromData(List.of(readings))
            .assignTimestampsAndWatermarks(WatermarkStrategy.forGenerator(_ -> new Marks()));
    return job(text).input("readings", rows).deploy();
  }

  private static Instant at(long nanos) {
    return Instant.ofEpochSecond(0, nanos);
  }

  private static final class Marks implements WatermarkGenerator<Reading> {
    @Override
    public void onEvent(Reading reading, long timestamp, WatermarkOutput output) {
      if (reading.mark > 0) {
        output.emitWatermark(new Watermark(reading.mark));
      }
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {}
  }

  private record Keeping<T>() implements Sink<T> {
    @Override
    public SinkWriter<T> createWriter(WriterInitContext unused) {
      return new SinkWriter<>() {
        @Override
        public void write(T value, Context context) {
          RECORDS.add(new Stamped(value, context.timestamp()));
        }

        @Override
        public void writeWatermark(Watermark watermark) {
          WATERMARK.set(watermark.getTimestamp());
        }

        @Override
        public void flush(boolean isEnd) {}

        @Override
        public void close() {}
      };
    }
  }
}
