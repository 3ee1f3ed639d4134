package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;

/** BOOL_AND and BOOL_OR, from the number of true values. */
@Accumulator(words = 1)
public final class Truths {
  private Truths() {}

  public static void add(long[] words, int at, boolean x) {
    words[at] += x ? 1 : 0;
  }

  public static void remove(long[] words, int at, boolean x) {
    words[at] -= x ? 1 : 0;
  }

  public static void merge(long[] words, int at, long[] later, int laterAt) {
    words[at] += later[laterAt];
  }

  @AggregateFunction(
      value = {"bool_and", "every"},
      doc = "Whether every value is true.",
      neverFails = true)
  public static boolean all(long[] words, int at, long count) {
    return words[at] == count;
  }

  @AggregateFunction(value = "bool_or", doc = "Whether some value is true.", neverFails = true)
  public static boolean any(long[] words, int at) {
    return words[at] > 0;
  }
}
