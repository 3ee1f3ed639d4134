package io.millrace.benchmarks.hand;

import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Trade;
import java.util.Arrays;

/** W8: a volume for each symbol, and an insertion sort that keeps ten. */
final class TopTen extends EachSecond {
  private static final int LIMIT = 10;

  private final Symbols symbols = new Symbols();
  private final long[] volume = new long[Market.SYMBOLS];
  private final int[] top = new int[LIMIT + 1];
  private final Checksum out;

  TopTen(Market market, Checksum out) {
    super(market);
    this.out = out;
  }

  @Override
  protected void trade(Trade trade) {
    volume[symbols.slot(trade.symbol())] += trade.qty();
  }

  @Override
  void report() {
    for (int s = 0; s < symbols.size(); s++) {
      int i = Math.min(s, LIMIT);
      for (; i > 0 && volume[s] > volume[top[i - 1]]; i--) {
        top[i] = top[i - 1];
      }
      top[i] = s;
    }
    for (int i = 0; i < LIMIT; i++) {
      out.add(symbols.name(top[i]), volume[top[i]], 0);
    }
    Arrays.fill(volume, 0);
  }
}
