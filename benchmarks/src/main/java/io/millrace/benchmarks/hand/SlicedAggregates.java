package io.millrace.benchmarks.hand;

import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Trade;
import java.util.Arrays;
import java.util.stream.Stream;

/** W2 and W3: a slice for each second of the window, all merged at each report. */
final class SlicedAggregates extends EachSecond {
  private final Symbols symbols = new Symbols();
  private final Slice total = new Slice();
  private final Slice[] slices;
  private final Checksum out;
  private Slice current;
  private int position;

  SlicedAggregates(Market market, int seconds, Checksum out) {
    super(market);
    this.out = out;
    slices = Stream.generate(Slice::new).limit(seconds).toArray(Slice[]::new);
    current = slices[0];
  }

  @Override
  protected void trade(Trade trade) {
    current.add(symbols.slot(trade.symbol()), trade.price(), trade.qty());
  }

  @Override
  void report() {
    total.clear();
    for (Slice slice : slices) {
      total.merge(slice);
    }
    for (int s = 0; s < symbols.size(); s++) {
      if (total.count[s] > 0) {
        double prices = total.sum[s] / total.count[s] + total.min[s] + total.max[s];
        out.add(symbols.name(s), total.count[s] + total.volume[s], prices);
      }
    }
    position = (position + 1) % slices.length;
    current = slices[position];
    current.clear();
  }

  private static final class Slice {
    final long[] count = new long[Market.SYMBOLS];
    final long[] volume = new long[Market.SYMBOLS];
    final double[] sum = new double[Market.SYMBOLS];
    final double[] min = new double[Market.SYMBOLS];
    final double[] max = new double[Market.SYMBOLS];

    Slice() {
      clear();
    }

    void add(int s, double price, int qty) {
      count[s]++;
      volume[s] += qty;
      sum[s] += price;
      if (price < min[s]) {
        min[s] = price;
      }
      if (price > max[s]) {
        max[s] = price;
      }
    }

    void merge(Slice other) {
      for (int s = 0; s < Market.SYMBOLS; s++) {
        count[s] += other.count[s];
        volume[s] += other.volume[s];
        sum[s] += other.sum[s];
        min[s] = Math.min(min[s], other.min[s]);
        max[s] = Math.max(max[s], other.max[s]);
      }
    }

    void clear() {
      Arrays.fill(count, 0);
      Arrays.fill(volume, 0);
      Arrays.fill(sum, 0);
      Arrays.fill(min, Double.POSITIVE_INFINITY);
      Arrays.fill(max, Double.NEGATIVE_INFINITY);
    }
  }
}
