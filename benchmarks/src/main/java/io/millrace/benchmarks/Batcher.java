package io.millrace.benchmarks;

import io.millrace.api.ColumnBatch;
import io.millrace.benchmarks.workload.Trade;
import java.util.Map;
import java.util.function.Consumer;

/** Gathers trades into column batches. */
final class Batcher implements Way.Sender {
  private final long[] times;
  private final String[] symbols;
  private final double[] prices;
  private final int[] quantities;
  private final long[] accounts;
  private final Map<String, Object> columns;
  private final Consumer<ColumnBatch> target;
  private int size;

  Batcher(int rows, Consumer<ColumnBatch> target) {
    this.target = target;
    times = new long[rows];
    symbols = new String[rows];
    prices = new double[rows];
    quantities = new int[rows];
    accounts = new long[rows];
    columns =
        Map.of(
            "ts",
            times,
            "symbol",
            symbols,
            "price",
            prices,
            "qty",
            quantities,
            "account",
            accounts);
  }

  @Override
  public void send(Trade trade) {
    times[size] = trade.ts();
    symbols[size] = trade.symbol();
    prices[size] = trade.price();
    quantities[size] = trade.qty();
    accounts[size] = trade.account();
    if (++size == times.length) {
      flush();
    }
  }

  @Override
  public void flush() {
    target.accept(new ColumnBatch(size, columns));
    size = 0;
  }
}
