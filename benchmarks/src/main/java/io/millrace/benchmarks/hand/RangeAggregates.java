package io.millrace.benchmarks.hand;

import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Embedded;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Trade;
import io.millrace.benchmarks.workload.Workload;
import java.util.Arrays;
import java.util.stream.Stream;

/** W4: a ring of rows, sums that subtract, and a deque of falling prices for each symbol. */
final class RangeAggregates extends Embedded {
  private static final int MASK = (1 << 20) - 1;

  private final Symbols symbols = new Symbols();
  private final long[] times = new long[MASK + 1];
  private final int[] slots = new int[MASK + 1];
  private final double[] prices = new double[MASK + 1];
  private final int[] count = new int[Market.SYMBOLS];
  private final double[] sum = new double[Market.SYMBOLS];
  private final Peaks[] peaks =
      Stream.generate(Peaks::new).limit(Market.SYMBOLS).toArray(Peaks[]::new);
  private final Checksum out;
  private int head;
  private int tail;

  RangeAggregates(Market market, Checksum out) {
    super(market);
    this.out = out;
  }

  @Override
  protected void trade(Trade trade) {
    int s = symbols.slot(trade.symbol());
    int i = tail++ & MASK;
    times[i] = trade.ts();
    slots[i] = s;
    prices[i] = trade.price();
    count[s]++;
    sum[s] += trade.price();
    peaks[s].add(trade.price());
    report(s);
  }

  @Override
  protected void advance(long micros) {
    while (head != tail && times[head & MASK] + Workload.W4_RANGE_MICROS <= micros) {
      int i = head++ & MASK;
      int s = slots[i];
      count[s]--;
      sum[s] -= prices[i];
      peaks[s].removeOldest(prices[i]);
      report(s);
    }
  }

  private void report(int s) {
    out.add(symbols.name(s), 0, sum[s] / count[s] + peaks[s].max());
  }

  /** The prices that no later price exceeds, oldest first. */
  private static final class Peaks {
    private double[] values = new double[16];
    private int head;
    private int tail;

    void add(double price) {
      while (tail != head && values[index(tail - 1)] < price) {
        tail--;
      }
      if (tail - head == values.length) {
        // With the ring laid out twice, each position finds its value under the wider mask too.
        values = Arrays.copyOf(values, 2 * values.length);
        System.arraycopy(values, 0, values, values.length / 2, values.length / 2);
      }
      values[index(tail++)] = price;
    }

    void removeOldest(double price) {
      if (max() == price) {
        head++;
      }
    }

    double max() {
      return values[index(head)];
    }

    private int index(int position) {
      return position & (values.length - 1);
    }
  }
}
