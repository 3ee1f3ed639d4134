package io.millrace.runtime.function.aggregate;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;

/** SUM and AVG of FLOAT and DOUBLE, where no row is ever subtracted. */
@Accumulator(words = 1)
public final class DoubleSum {
  private DoubleSum() {}

  public static void add(long[] words, int at, double x) {
    words[at] = doubleToRawLongBits(sum(words, at) + x);
  }

  public static void merge(long[] words, int at, long[] later, int laterAt) {
    add(words, at, sum(later, laterAt));
  }

  @AggregateFunction(value = "sum", neverFails = true)
  public static double sum(long[] words, int at) {
    return longBitsToDouble(words[at]);
  }

  @AggregateFunction(value = "avg", neverFails = true)
  public static double avg(long[] words, int at, long count) {
    return sum(words, at) / count;
  }
}
