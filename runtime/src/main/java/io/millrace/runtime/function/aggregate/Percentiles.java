package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import io.millrace.runtime.function.SqlType;
import io.millrace.runtime.value.Order;

/** MEDIAN and the exact percentiles. A change and a result each take O(log n). */
public final class Percentiles {
  private static final double HALF = 0.5;

  private Percentiles() {}

  /** MEDIAN of numbers. */
  @Accumulator
  public static final class Median extends Quantiles {
    public void add(double x) {
      change(Order.key(x), HALF, 1);
    }

    public void remove(double x) {
      change(Order.key(x), HALF, -1);
    }

    @AggregateFunction(
        value = "median",
        doc = "The middle value, or the mean of the middle two.",
        neverFails = true)
    public double median() {
      return interpolateDoubles();
    }
  }

  /** MEDIAN of INTERVAL. */
  @Accumulator
  public static final class IntervalMedian extends Quantiles {
    public void add(@SqlType("INTERVAL") long x) {
      change(x, HALF, 1);
    }

    public void remove(@SqlType("INTERVAL") long x) {
      change(x, HALF, -1);
    }

    @AggregateFunction(value = "median", neverFails = true)
    public @SqlType("INTERVAL") long median() {
      return interpolateLongs();
    }
  }

  /** PERCENTILE_CONT of numbers. */
  @Accumulator
  public static final class Continuous extends Quantiles {
    public void add(double x, double fraction) {
      change(Order.key(x), fraction, 1);
    }

    public void remove(double x, double fraction) {
      change(Order.key(x), fraction, -1);
    }

    @AggregateFunction(
        value = "percentile_cont",
        doc =
            "The value at a fraction, from 0 to 1, of the way through the sorted values, interpolated.")
    public double percentile() {
      return interpolateDoubles();
    }
  }

  /** PERCENTILE_CONT of INTERVAL. */
  @Accumulator
  public static final class IntervalContinuous extends Quantiles {
    public void add(@SqlType("INTERVAL") long x, double fraction) {
      change(x, fraction, 1);
    }

    public void remove(@SqlType("INTERVAL") long x, double fraction) {
      change(x, fraction, -1);
    }

    @AggregateFunction("percentile_cont")
    public @SqlType("INTERVAL") long percentile() {
      return interpolateLongs();
    }
  }

  /** PERCENTILE_DISC of a one-word type. */
  @Accumulator
  public static final class Discrete extends Quantiles {
    public void add(@SqlType("T") long x, double fraction) {
      change(x, fraction, 1);
    }

    public void remove(@SqlType("T") long x, double fraction) {
      change(x, fraction, -1);
    }

    @AggregateFunction(
        value = "percentile_disc",
        doc =
            "The least value that has a fraction of the values at or below it; for numbers and times.")
    public @SqlType("T") long percentile() {
      return discrete();
    }
  }
}
