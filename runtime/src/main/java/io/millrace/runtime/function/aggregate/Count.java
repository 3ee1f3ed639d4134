package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;

/** The number of rows. For COUNT(x) the planner leaves out those where x is NULL. */
@Accumulator(words = 1)
public final class Count {
  private Count() {}

  public static void add(long[] words, int at) {
    words[at]++;
  }

  public static void remove(long[] words, int at) {
    words[at]--;
  }

  public static void merge(long[] words, int at, long[] later, int laterAt) {
    words[at] += later[laterAt];
  }

  @AggregateFunction(
      value = "count",
      doc = "`COUNT(*)` is the number of rows, and `COUNT(x)` of those where x is not NULL.",
      takesEmpty = true,
      neverFails = true)
  public static long count(long[] words, int at) {
    return words[at];
  }
}
