package io.millrace.benchmarks;

import static java.util.Objects.requireNonNull;

import io.millrace.Millrace;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Row;
import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Embedded;
import io.millrace.benchmarks.workload.Fee;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Trade;
import io.millrace.benchmarks.workload.Variant;
import io.millrace.benchmarks.workload.Workload;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Millrace through its public API: rows in one of the ways, and a reused row out. */
final class MillraceContender extends Embedded {
  /** The first row is at one millisecond, which is where the peers' first window starts. */
  private static final String REPORTING =
      """
      SELECT symbol, COUNT(*) AS n, SUM(qty) AS volume,
          AVG(price) AS mean, MIN(price) AS lo, MAX(price) AS hi
        FROM trades [%s OFFSET 1 MILLISECOND] GROUP BY symbol\
      """;

  private static final String MOVING =
      """
      ISTREAM(SELECT symbol, AVG(price) AS mean, MAX(price) AS hi
        FROM trades [RANGE %d MICROSECONDS] GROUP BY symbol)\
      """;
  private static final String JOIN =
      """
      ISTREAM(SELECT t.account, o.qty, t.price + o.price AS prices
        FROM trades [RANGE %1$s] t JOIN orders [RANGE %1$s] o ON t.account = o.account)\
      """;

  private static final String DEAREST =
      """
      RSTREAM(SELECT symbol, qty, price FROM trades [RANGE %s SLIDE 10 MILLISECONDS]
        ORDER BY price DESC LIMIT 10)\
      """;

  /** A row every so many ends the run of As, so the cost of a row would show its length. */
  private static final String NO_MATCH =
      """
      SELECT * FROM trades MATCH_RECOGNIZE (
        MEASURES B.symbol AS symbol, A.price AS price PATTERN ((A+)+ B)
        DEFINE A AS epoch_micros(ts) / 10 %% %d > 0, B AS qty < 0)\
      """;

  final Engine engine;
  private final Way.Sender trades;
  private final Way.Sender orders;
  private final Duration lateness;

  MillraceContender(Conditions conditions, Market market, Checksum out) {
    this(conditions, market, out, new EngineOptions());
  }

  MillraceContender(Conditions conditions, Market market, Checksum out, EngineOptions options) {
    super(market);
    lateness = market.lateness();
    engine = Millrace.newEngine(conditions.threadSafe() ? options : options.threadConfined());
    trades = conditions.way().open(engine, "trades", market);
    orders = conditions.way().open(engine, "orders", market);
    Workload workload = market.workload();
    Consumer<Row> fold =
        market.variant() == Variant.NULLS
            ? row -> out.add(row.timeNanos(), 0, 0)
            : fold(workload, out);
    engine
        .deploy(engine.compile(text(market)))
        .queries()
        .forEach(query -> query.subscribeToReusedRow(fold));
    if (workload == Workload.LOOKUP) {
      market.fees().forEach(engine.input("fees", Fee.class)::send);
    }
  }

  private static String text(Market market) {
    return switch (market.workload()) {
      case W1 -> "SELECT symbol, qty, price * qty AS amount FROM trades WHERE qty > 900";
      case W2 -> REPORTING.formatted("TUMBLE 1 SECOND");
      case W3 -> REPORTING.formatted("HOP 60 SECONDS EVERY 1 SECOND");
      case W4, AGGREGATE_LARGE -> MOVING.formatted(Workload.W4_RANGE_MICROS);
      case W5 ->
          """
          ISTREAM(SELECT symbol, AVG(price) AS mean
            FROM trades [PARTITION BY symbol ROWS 100] GROUP BY symbol)\
          """;
      case W6 ->
          """
          SELECT t.account, o.qty, t.price + o.price AS prices
          FROM trades t JOIN orders o WITHIN 1 SECOND ON t.account = o.account\
          """;
      case W10 -> rules(market, Market.SYMBOLS);
      case RULES_LARGE -> rules(market, 100 * Market.SYMBOLS);
      case ALERTS_SMALL -> alerts(1);
      case ALERTS_LARGE -> alerts(100);
      case W7 ->
          """
          SELECT * FROM trades MATCH_RECOGNIZE (
            PARTITION BY symbol MEASURES A.price + B.price + C.price AS prices
            PATTERN (A B+ C+ D)
            DEFINE B AS price < PREV(price), C AS price > PREV(price), D AS price < PREV(price))\
          """;
      case NO_MATCH_SMALL -> NO_MATCH.formatted(10_000);
      case NO_MATCH_LARGE -> NO_MATCH.formatted(1_000_000);
      case W8 ->
          """
          SELECT symbol, SUM(qty) AS volume FROM trades [TUMBLE 1 SECOND OFFSET 1 MILLISECOND]
            GROUP BY symbol ORDER BY volume DESC LIMIT 10\
          """;
      case W9 ->
          "SELECT account, COUNT(*) AS n FROM trades [PARTITION BY account SESSION 2 SECONDS]";
      case LOOKUP ->
          """
          CREATE TABLE fees (account BIGINT PRIMARY KEY, rate DOUBLE NOT NULL);
          SELECT t.symbol, t.qty, t.price * f.rate AS fee
            FROM trades t JOIN fees f ON t.account = f.account\
          """;
      case AGGREGATE_SMALL -> MOVING.formatted(100_005);
      case JOIN_SMALL -> JOIN.formatted("100 MILLISECONDS");
      case JOIN_LARGE -> JOIN.formatted("10 SECONDS");
      case TOP_SMALL -> DEAREST.formatted("100 MILLISECONDS");
      case TOP_LARGE -> DEAREST.formatted("10 SECONDS");
    };
  }

  private static String rules(Market market, int count) {
    return market.rules(count).stream()
        .map(rule ->
            "SELECT symbol, qty, price FROM trades WHERE symbol = '%s' AND price > %s;\n"
                .formatted(rule.symbol(), rule.above()))
        .collect(Collectors.joining());
  }

  private static String alerts(int count) {
    return IntStream.range(0, count)
        .mapToObj(i ->
            """
            SELECT symbol, SUM(qty) AS volume FROM trades [TUMBLE 1 SECOND]
              GROUP BY symbol HAVING volume > %d;\
            """
                .formatted(60_000 + 100 * i))
        .collect(Collectors.joining());
  }

  private static Consumer<Row> fold(Workload workload, Checksum out) {
    return switch (workload) {
      case W1, W10, RULES_LARGE, LOOKUP, TOP_SMALL, TOP_LARGE ->
          row -> out.add(symbol(row), row.getInt(1), row.getDouble(2));
      case W2, W3 ->
          row ->
              out.add(
                  symbol(row),
                  row.getLong(1) + row.getLong(2),
                  row.getDouble(3) + row.getDouble(4) + row.getDouble(5));
      case W4, AGGREGATE_SMALL, AGGREGATE_LARGE ->
          row -> out.add(symbol(row), 0, row.getDouble(1) + row.getDouble(2));
      case W5, W7, NO_MATCH_SMALL, NO_MATCH_LARGE ->
          row -> out.add(symbol(row), 0, row.getDouble(1));
      case W6, JOIN_SMALL, JOIN_LARGE ->
          row -> out.add(row.getLong(0), row.getInt(1), row.getDouble(2));
      case W9 -> row -> out.add(row.getLong(0), row.getLong(1), 0);
      case W8, ALERTS_SMALL, ALERTS_LARGE -> row -> out.add(symbol(row), row.getLong(1), 0);
    };
  }

  private static String symbol(Row row) {
    return requireNonNull(row.getString(0));
  }

  @Override
  protected void trade(Trade trade) {
    trades.send(trade);
  }

  @Override
  protected void order(Trade order) {
    orders.send(order);
  }

  @Override
  public void settle() {
    Instant next = Instant.EPOCH.plus(now(), ChronoUnit.MICROS).minus(lateness);
    trades.flush();
    orders.flush();
    engine.input("trades").advanceTo(next);
    engine.input("orders").advanceTo(next);
  }

  @Override
  public void close() {
    engine.close();
  }
}
