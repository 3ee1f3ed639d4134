package io.millrace.benchmarks.peer;

import io.millrace.Millrace;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Workload;
import io.millrace.flink.FlinkDeployment;
import io.millrace.flink.FlinkJob;
import java.time.Instant;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The cases through Millrace's API for Flink, with one record a row in and out. */
public final class MillraceOnFlink implements Flink.Queries {
  /** A row of either stream. */
  public record Trade(Instant ts, String symbol, double price, int qty, long account) {}

  /** A result whose key is a symbol. */
  public record OfSymbol(String symbol, long whole, double part) {}

  /** A result whose key is an account. */
  public record OfAccount(long account, long whole, double part) {}

  private static final String STREAM =
      """
      CREATE STREAM %s (ts TIMESTAMP, symbol VARCHAR, price DOUBLE NOT NULL, qty INT NOT NULL,
        account BIGINT NOT NULL) TIME BY ts;
      """;
  private static final String AGGREGATES =
      """
      SELECT symbol, COUNT(*) + SUM(qty) AS whole, AVG(price) + MIN(price) + MAX(price) AS part
      FROM trades [%s] GROUP BY symbol\
      """;

  private static String query(Workload workload) {
    return switch (workload) {
      case W2 -> AGGREGATES.formatted("TUMBLE 1 SECOND");
      case W3 -> AGGREGATES.formatted("HOP 60 SECONDS EVERY 1 SECOND");
      case W6 ->
          """
          SELECT t.account, o.qty AS whole, t.price + o.price AS part
          FROM trades t JOIN orders o WITHIN 1 SECOND ON t.account = o.account\
          """;
      case W7 ->
          """
          SELECT symbol, 0 AS whole, part FROM trades MATCH_RECOGNIZE (
            PARTITION BY symbol MEASURES A.price + B.price + C.price AS part
            PATTERN (A B+ C+ D)
            DEFINE B AS price < PREV(price), C AS price > PREV(price), D AS price < PREV(price))\
          """;
      case W9 ->
          """
          SELECT account, COUNT(*) AS whole, 0e0 AS part
          FROM trades [PARTITION BY account SESSION 2 SECONDS]\
          """;
      default -> throw new IllegalArgumentException(workload + " is not written for Flink");
    };
  }

  @Override
  public void addTo(StreamExecutionEnvironment environment, Workload workload) {
    String text = STREAM.formatted("trades") + STREAM.formatted("orders") + query(workload);
    FlinkJob job = new FlinkJob(environment, Millrace.compile(text));
    for (int stream = 0; stream < workload.streams(); stream++) {
      FlinkSource<Trade> source = new FlinkSource<>(stream, 0, MillraceOnFlink::rows);
      job.input(
          source.name(),
          environment.fromSource(
              source,
              WatermarkStrategy.noWatermarks(),
              source.name(),
              TypeInformation.of(Trade.class)));
    }
    FlinkDeployment deployment = job.deploy();
    if (workload == Workload.W6 || workload == Workload.W9) {
      deployment
          .results("q1", OfAccount.class)
          .sinkTo(new FlinkSink<>((row, out) -> out.add(row.account, row.whole, row.part)));
    } else {
      deployment
          .results("q1", OfSymbol.class)
          .sinkTo(new FlinkSink<>((row, out) -> out.add(row.symbol, row.whole, row.part)));
    }
  }

  private static FlinkSource.Rows<Trade> rows(Market market) {
    String[] symbols = market.symbolNames().toArray(String[]::new);
    return (row, millis) ->
        new Trade(
            Instant.ofEpochMilli(millis),
            symbols[market.symbolNumber(row)],
            market.price(row),
            market.quantity(row),
            market.account(row));
  }
}
