package io.millrace.benchmarks.peer;

import static org.apache.flink.table.api.DataTypes.BIGINT;
import static org.apache.flink.table.api.DataTypes.DOUBLE;
import static org.apache.flink.table.api.DataTypes.FIELD;
import static org.apache.flink.table.api.DataTypes.INT;
import static org.apache.flink.table.api.DataTypes.ROW;
import static org.apache.flink.table.api.DataTypes.STRING;
import static org.apache.flink.table.api.DataTypes.TIMESTAMP_LTZ;

import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Contender;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Workload;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;

/**
 * Flink SQL on a cluster in this JVM: parallelism 1, state on the heap, objects reused, no
 * checkpoints. The benchmark's thread only lets the sources go on, so its rate is theirs under
 * back-pressure.
 */
public final class Flink implements Contender {
  private static final String AGGREGATES =
      """
      SELECT symbol, COUNT(*) + SUM(qty), AVG(price) + MIN(price) + MAX(price)
      FROM %s GROUP BY symbol, window_start, window_end\
      """;
  private static final String SECONDS = "TUMBLE(TABLE Trades, DESCRIPTOR(rt), INTERVAL '1' SECOND)";

  /** Each query gives a key, a BIGINT and a DOUBLE. */
  private static final Map<Workload, String> QUERIES =
      Map.of(
          Workload.W1,
          "SELECT symbol, CAST(qty AS BIGINT), price * qty FROM Trades WHERE qty > 900",
          Workload.W2,
          AGGREGATES.formatted(SECONDS),
          Workload.W3,
          AGGREGATES.formatted(
              "HOP(TABLE Trades, DESCRIPTOR(rt), INTERVAL '1' SECOND, INTERVAL '60' SECOND)"),
          Workload.W6,
          """
          SELECT t.account, CAST(o.qty AS BIGINT), t.price + o.price
          FROM Trades t JOIN Orders o ON t.account = o.account
          AND o.rt > t.rt - INTERVAL '1' SECOND AND o.rt < t.rt + INTERVAL '1' SECOND\
          """,
          Workload.W8,
          """
          SELECT symbol, CAST(volume AS BIGINT), CAST(0 AS DOUBLE) FROM (
            SELECT *, ROW_NUMBER() OVER (
              PARTITION BY window_start, window_end ORDER BY volume DESC) AS place
            FROM (SELECT window_start, window_end, symbol, SUM(qty) AS volume FROM %s
              GROUP BY symbol, window_start, window_end))
          WHERE place <= 10\
          """
              .formatted(SECONDS));

  /** The seconds that the sources may have in hand, so that they never wait for this thread. */
  private static final int LEAD = 4;

  private static final long PAUSE_NANOS = 1_000_000;

  private final FlinkLink link;
  private final JobClient job;
  private final CompletableFuture<?> outcome;
  private final boolean isJoin;

  /** Whether the case is written for Flink. */
  public static boolean runs(Workload workload) {
    return QUERIES.containsKey(workload);
  }

  /** Starts the market's case. */
  public Flink(Market market, Checksum out) {
    link = FlinkLink.open(market, out);
    isJoin = market.workload().streams() == 2;
    StreamExecutionEnvironment environment = environment();
    StreamTableEnvironment tables = StreamTableEnvironment.create(environment);
    for (int stream = 0; stream < market.workload().streams(); stream++) {
      addStream(environment, tables, stream);
    }
    Table result = tables.sqlQuery(QUERIES.get(market.workload()));
    tables
        .<RowData>toDataStream(
            result, result.getResolvedSchema().toSinkRowDataType().bridgedTo(RowData.class))
        .sinkTo(new FlinkSink(!isJoin));
    try {
      job = environment.executeAsync();
      outcome = job.getJobExecutionResult();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  /** A cluster in this JVM, which listens only on the loopback address. */
  public static StreamExecutionEnvironment environment() {
    return StreamExecutionEnvironment.createLocalEnvironment(1, configuration());
  }

  /** The settings of a cluster that listens on the loopback address only. */
  public static Configuration configuration() {
    Configuration configuration = new Configuration();
    for (String address :
        List.of(
            "rest.address",
            "rest.bind-address",
            "jobmanager.rpc.address",
            "jobmanager.bind-host",
            "taskmanager.host",
            "taskmanager.bind-host")) {
      configuration.setString(address, "127.0.0.1");
    }
    configuration.setString("rest.bind-port", "0");
    configuration.setString("pipeline.object-reuse", "true");
    configuration.setString("table.local-time-zone", "UTC");
    configuration.setString("taskmanager.memory.managed.size", "512m");
    return configuration;
  }

  private static void addStream(
      StreamExecutionEnvironment environment, StreamTableEnvironment tables, int stream) {
    String name = stream == 0 ? "Trades" : "Orders";
    InternalTypeInfo<RowData> type =
        InternalTypeInfo.of(
            ROW(
                    FIELD("symbol", STRING()),
                    FIELD("price", DOUBLE()),
                    FIELD("qty", INT()),
                    FIELD("account", BIGINT()))
                .getLogicalType());
    tables.createTemporaryView(
        name,
        environment.fromSource(
            new FlinkSource(stream), WatermarkStrategy.noWatermarks(), name, type),
        Schema.newBuilder()
            .columnByMetadata("rt", TIMESTAMP_LTZ(3), "rowtime")
            .watermark("rt", "SOURCE_WATERMARK()")
            .build());
  }

  @Override
  public void feedSecond() {
    long allowed = link.secondsAllowed.incrementAndGet();
    await(() -> allowed - link.secondsRead() <= LEAD);
  }

  @Override
  public void settle() {
    long lastMilli = link.secondsAllowed.get() * 1_000 - 1;
    // An interval join holds its watermark back by its interval, though not its results.
    long watermark = isJoin ? lastMilli - 1_000 : lastMilli;
    await(() -> link.sinkWatermark.get() >= watermark);
  }

  private void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      if (outcome.isDone()) {
        throw new IllegalStateException("the job ended: " + outcome.join());
      }
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }

  @Override
  public void close() {
    job.cancel().join();
  }
}
