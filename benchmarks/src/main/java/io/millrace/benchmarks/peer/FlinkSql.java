package io.millrace.benchmarks.peer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.table.api.DataTypes.BIGINT;
import static org.apache.flink.table.api.DataTypes.DOUBLE;
import static org.apache.flink.table.api.DataTypes.FIELD;
import static org.apache.flink.table.api.DataTypes.INT;
import static org.apache.flink.table.api.DataTypes.ROW;
import static org.apache.flink.table.api.DataTypes.STRING;
import static org.apache.flink.table.api.DataTypes.TIMESTAMP_LTZ;

import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Workload;
import java.util.Arrays;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;

/** The cases in Flink SQL, over Flink's internal rows. */
public final class FlinkSql implements Flink.Queries {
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
          Workload.W7,
          """
          SELECT symbol, CAST(0 AS BIGINT), prices FROM Trades MATCH_RECOGNIZE (
            PARTITION BY symbol ORDER BY rt MEASURES A.price + B.price + C.price AS prices
            AFTER MATCH SKIP PAST LAST ROW PATTERN (A B+ C+ D)
            DEFINE B AS B.price < COALESCE(LAST(B.price, 1), A.price),
              C AS C.price > COALESCE(LAST(C.price, 1), B.price), D AS D.price < C.price)\
          """,
          Workload.W9,
          """
          SELECT account, COUNT(*), CAST(0 AS DOUBLE)
          FROM SESSION(TABLE Trades PARTITION BY account, DESCRIPTOR(rt), INTERVAL '1.999' SECOND)
          GROUP BY account, window_start, window_end\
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

  @Override
  public void addTo(StreamExecutionEnvironment environment, Workload workload) {
    StreamTableEnvironment tables = StreamTableEnvironment.create(environment);
    for (int stream = 0; stream < workload.streams(); stream++) {
      addStream(
          environment, tables, new FlinkSource<>(stream, sessionLag(workload), FlinkSql::rows));
    }
    Table result = tables.sqlQuery(QUERIES.get(workload));
    boolean keyIsText = workload != Workload.W6 && workload != Workload.W9;
    tables
        .<RowData>toDataStream(
            result, result.getResolvedSchema().toSinkRowDataType().bridgedTo(RowData.class))
        .sinkTo(
            new FlinkSink<>((row, out) ->
                out.add(
                    keyIsText ? row.getString(0).toString().hashCode() : row.getLong(0),
                    row.getLong(1),
                    row.getDouble(2))));
  }

  /**
   * In Flink a row exactly a gap later joins the session. So its gap is a millisecond shorter, and
   * its watermarks wait that millisecond for such a row.
   */
  private static int sessionLag(Workload workload) {
    return workload == Workload.W9 ? 1 : 0;
  }

  /** An interval join holds its watermark back by its interval, though not its results. */
  @Override
  public long lagMillis(Workload workload) {
    return workload.streams() == 2 ? 1_000 : sessionLag(workload);
  }

  private static void addStream(
      StreamExecutionEnvironment environment,
      StreamTableEnvironment tables,
      FlinkSource<RowData> source) {
    InternalTypeInfo<RowData> type =
        InternalTypeInfo.of(
            ROW(
                    FIELD("symbol", STRING()),
                    FIELD("price", DOUBLE()),
                    FIELD("qty", INT()),
                    FIELD("account", BIGINT()))
                .getLogicalType());
    tables.createTemporaryView(
        source.name(),
        environment.fromSource(source, WatermarkStrategy.noWatermarks(), source.name(), type),
        Schema.newBuilder()
            .columnByMetadata("rt", TIMESTAMP_LTZ(3), "rowtime")
            .watermark("rt", "SOURCE_WATERMARK()")
            .build());
  }

  private static FlinkSource.Rows<RowData> rows(Market market) {
    byte[][] letters =
        market.symbolNames().stream().map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new);
    StringData[] symbols =
        Arrays.stream(letters).map(StringData::fromBytes).toArray(StringData[]::new);
    return (row, millis) -> {
      int number = market.symbolNumber(row);
      return GenericRowData.of(
          market.freshStrings() ? StringData.fromBytes(letters[number].clone()) : symbols[number],
          market.price(row),
          market.quantity(row),
          market.account(row));
    };
  }
}
