package io.millrace.benchmarks.hand;

import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Embedded;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Trade;

/** W6: a symmetric hash join. */
final class WindowJoin extends Embedded {
  private final Window trades = new Window();
  private final Window orders = new Window();
  private final Checksum out;

  WindowJoin(Market market, Checksum out) {
    super(market);
    this.out = out;
  }

  @Override
  protected void trade(Trade trade) {
    orders.probe(trade, false, out);
    trades.add(trade);
  }

  @Override
  protected void order(Trade order) {
    trades.probe(order, true, out);
    orders.add(order);
  }

  @Override
  protected void advance(long micros) {
    trades.expireThrough(micros - Market.MICROS_PER_SECOND);
    orders.expireThrough(micros - Market.MICROS_PER_SECOND);
  }

  /** A ring of rows, chained newest first by hash, so that expiry only moves a cursor. */
  private static final class Window {
    private static final int BITS = 17;
    private static final int MASK = (1 << 16) - 1;

    private final long[] newest = new long[1 << BITS];
    private final long[] older = new long[MASK + 1];
    private final long[] times = new long[MASK + 1];
    private final long[] accounts = new long[MASK + 1];
    private final double[] prices = new double[MASK + 1];
    private final int[] quantities = new int[MASK + 1];
    private long head = 1;
    private long tail = 1;

    void add(Trade row) {
      int bucket = Hashing.bucket(row.account(), BITS);
      int i = index(tail);
      older[i] = newest[bucket];
      times[i] = row.ts();
      accounts[i] = row.account();
      prices[i] = row.price();
      quantities[i] = row.qty();
      newest[bucket] = tail++;
    }

    void expireThrough(long micros) {
      while (head < tail && times[index(head)] <= micros) {
        head++;
      }
    }

    void probe(Trade row, boolean isOrder, Checksum out) {
      long account = row.account();
      for (long at = newest[Hashing.bucket(account, BITS)]; at >= head; at = older[index(at)]) {
        int i = index(at);
        if (accounts[i] == account) {
          out.add(account, isOrder ? row.qty() : quantities[i], row.price() + prices[i]);
        }
      }
    }

    private static int index(long position) {
      return (int) position & MASK;
    }
  }
}
