package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;

/** SUM and AVG of INT and BIGINT. */
@Accumulator(words = WideSum.WORDS)
public final class IntegerSum {
  private IntegerSum() {}

  public static void add(long[] words, int at, long x) {
    WideSum.add(words, at, x);
  }

  public static void remove(long[] words, int at, long x) {
    WideSum.subtract(words, at, x);
  }

  public static void merge(long[] words, int at, long[] later, int laterAt) {
    WideSum.merge(words, at, later, laterAt);
  }

  @AggregateFunction(value = "sum", doc = "The total; fails if that overflows an exact type.")
  public static long sum(long[] words, int at) {
    return WideSum.toLong(words, at, "BIGINT");
  }

  @AggregateFunction(value = "avg", doc = "The mean.", neverFails = true)
  public static double avg(long[] words, int at, long count) {
    return WideSum.toDouble(words, at) / count;
  }
}
