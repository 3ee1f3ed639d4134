package io.millrace.benchmarks;

import io.millrace.api.ColumnBatch;
import io.millrace.api.Engine;
import io.millrace.api.EventTime;
import io.millrace.api.Input;
import io.millrace.api.RowWriter;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Trade;
import io.millrace.benchmarks.workload.Variant;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** How Millrace is given its rows. Each way pays for building what it sends. */
public enum Way {
  RECORDS,
  MAPS,
  WRITER,
  BATCHES,
  JSON;

  private static final int BATCH_ROWS = 1_000;

  /** Takes trades to a stream. */
  interface Sender {
    void send(Trade trade);

    default void flush() {}
  }

  /** A trade whose numbers can be NULL. */
  public record Gappy(
      long ts, String symbol, @Nullable Double price, @Nullable Integer qty, long account) {}

  Sender open(Engine engine, String stream, Market market) {
    EventTime time = EventTime.timeBy("ts", TimeUnit.MICROSECONDS).withLateness(market.lateness());
    if (market.variant() == Variant.NULLS) {
      Input<Gappy> input = engine.registerStream(stream, Gappy.class, time);
      return trade ->
          input.send(
              new Gappy(
                  trade.ts(),
                  trade.symbol(),
                  trade.qty() % 10 == 0 ? null : trade.price(),
                  trade.qty() % 10 == 1 ? null : trade.qty(),
                  trade.account()));
    }
    Input<Trade> records = engine.registerStream(stream, Trade.class, time);
    return switch (this) {
      case RECORDS -> records::send;
      case MAPS -> maps(engine.input(stream));
      case WRITER -> writer(engine.writer(stream));
      case BATCHES -> new Batcher(BATCH_ROWS, engine.input(stream, ColumnBatch.class)::send);
      case JSON -> json(engine.jsonInput(stream));
    };
  }

  private static Sender maps(Input<Map<String, ?>> input) {
    return trade ->
        input.send(
            Map.of(
                "ts",
                trade.ts(),
                "symbol",
                trade.symbol(),
                "price",
                trade.price(),
                "qty",
                trade.qty(),
                "account",
                trade.account()));
  }

  private static Sender json(Input<String> input) {
    return trade ->
        input.send(
            ("{\"ts\":" + trade.ts() + ",\"symbol\":\"" + trade.symbol())
                + ("\",\"price\":" + trade.price() + ",\"qty\":" + trade.qty())
                + (",\"account\":" + trade.account() + "}"));
  }

  private static Sender writer(RowWriter writer) {
    return trade ->
        writer
            .add(trade.ts())
            .add(trade.symbol())
            .add(trade.price())
            .add(trade.qty())
            .add(trade.account())
            .send();
  }
}
