package io.millrace.benchmarks.hand;

import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Embedded;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Trade;

/** W5: a ring of prices for each symbol, and a sum that subtracts. */
final class LastRowsMean extends Embedded {
  private static final int ROWS = 100;

  private final Symbols symbols = new Symbols();
  private final double[] rings = new double[Market.SYMBOLS * ROWS];
  private final int[] next = new int[Market.SYMBOLS];
  private final int[] count = new int[Market.SYMBOLS];
  private final double[] sum = new double[Market.SYMBOLS];
  private final Checksum out;

  LastRowsMean(Market market, Checksum out) {
    super(market);
    this.out = out;
  }

  @Override
  protected void trade(Trade trade) {
    int s = symbols.slot(trade.symbol());
    int i = s * ROWS + next[s];
    sum[s] += trade.price() - rings[i];
    rings[i] = trade.price();
    next[s] = next[s] == ROWS - 1 ? 0 : next[s] + 1;
    count[s] = Math.min(ROWS, count[s] + 1);
    out.add(trade.symbol(), 0, sum[s] / count[s]);
  }
}
