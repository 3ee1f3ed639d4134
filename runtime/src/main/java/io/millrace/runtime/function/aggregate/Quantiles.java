package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.text.Scalars;
import io.millrace.runtime.value.Order;
import io.millrace.runtime.value.ValueException;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Sorted keys, and the fraction that is asked of them. Each row brings the fraction; they are
 * counted like the keys, so that a stray one is forgotten when its row leaves.
 */
class Quantiles extends Composite {
  private final KeyMultiset keys = part(new KeyMultiset());
  private final KeyMultiset fractions = part(new KeyMultiset());

  final void change(long key, double fraction, long weight) {
    keys.change(key, weight);
    fractions.change(Order.key(fraction), weight);
  }

  final void addAll(Quantiles other) {
    keys.addAll(other.keys);
    fractions.addAll(other.fractions);
  }

  /** The first key at or past the fraction. */
  final long discrete() {
    return keys.select(Math.max(0, (long) Math.ceil(fraction() * keys.size()) - 1));
  }

  final double interpolateDoubles() {
    double rank = rank();
    double low = Order.fromKey(keys.select((long) rank));
    double high = Order.fromKey(keys.select((long) Math.ceil(rank)));
    double share = rank - Math.floor(rank);
    if (low == high) {
      return low;
    }
    return Double.isFinite(high - low)
        ? low + share * (high - low)
        : low * (1 - share) + high * share;
  }

  final long interpolateLongs() {
    double rank = rank();
    BigDecimal low = BigDecimal.valueOf(keys.select((long) rank));
    BigDecimal high = BigDecimal.valueOf(keys.select((long) Math.ceil(rank)));
    BigDecimal step = high.subtract(low).multiply(new BigDecimal(rank - Math.floor(rank)));
    return low.add(step).setScale(0, RoundingMode.HALF_UP).longValue();
  }

  private double rank() {
    return fraction() * (keys.size() - 1);
  }

  private double fraction() {
    if (fractions.distinct() > 1) {
      throw new ValueException("the fraction of a percentile must be the same for all rows");
    }
    double fraction = Order.fromKey(fractions.select(0));
    if (!(fraction >= 0 && fraction <= 1)) {
      throw new ValueException(
          "the fraction of a percentile must be from 0 to 1, not " + Scalars.format(fraction));
    }
    return fraction;
  }
}
