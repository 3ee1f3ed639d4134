package io.millrace.runtime.function.aggregate;

import static java.lang.Double.longBitsToDouble;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import io.millrace.runtime.value.Order;

/**
 * APPROX_PERCENTILE, from counts of the values rounded to 8 significant bits: 128 buckets at most
 * for each power of two. Unlike a sketch that samples or clusters, it gives the same answer in
 * whatever order rows come, merge and leave.
 */
@Accumulator
public final class Histogram extends Quantiles {
  private static final int DROPPED_BITS = 45;

  public void add(double x, double fraction) {
    change(bucket(x), fraction, 1);
  }

  public void remove(double x, double fraction) {
    change(bucket(x), fraction, -1);
  }

  public void merge(Histogram later) {
    addAll(later);
  }

  @AggregateFunction(
      value = "approx_percentile",
      doc =
          "Within 0.4% of the value of `percentile_disc`, in memory that does not grow with the rows.")
  public double percentile() {
    return Order.fromKey(discrete());
  }

  private static long bucket(double x) {
    long bits = Order.canonicalBits(x) + (1L << (DROPPED_BITS - 1));
    double rounded = longBitsToDouble(bits >> DROPPED_BITS << DROPPED_BITS);
    return Order.key(Double.isInfinite(rounded) ? x : rounded);
  }
}
