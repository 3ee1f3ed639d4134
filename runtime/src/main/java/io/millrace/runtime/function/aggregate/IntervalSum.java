package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import io.millrace.runtime.function.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** SUM and AVG of INTERVAL. */
@Accumulator(words = WideSum.WORDS)
public final class IntervalSum {
  private IntervalSum() {}

  public static void add(long[] words, int at, @SqlType("INTERVAL") long x) {
    WideSum.add(words, at, x);
  }

  public static void remove(long[] words, int at, @SqlType("INTERVAL") long x) {
    WideSum.subtract(words, at, x);
  }

  public static void merge(long[] words, int at, long[] later, int laterAt) {
    WideSum.merge(words, at, later, laterAt);
  }

  @AggregateFunction("sum")
  public static @SqlType("INTERVAL") long sum(long[] words, int at) {
    return WideSum.toLong(words, at, "INTERVAL");
  }

  @AggregateFunction(value = "avg", neverFails = true)
  public static @SqlType("INTERVAL") long avg(long[] words, int at, long count) {
    return WideSum.toDecimal(words, at, 0)
        .divide(BigDecimal.valueOf(count), RoundingMode.DOWN)
        .longValue();
  }
}
