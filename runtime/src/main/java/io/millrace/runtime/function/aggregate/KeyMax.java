package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import io.millrace.runtime.function.SqlType;
import io.millrace.runtime.value.Order;

/** MAX of a one-word type. The word is the key's unsigned distance above the least long. */
@Accumulator(words = 1)
public final class KeyMax {
  private KeyMax() {}

  public static void add(long[] words, int at, @SqlType("T") long x) {
    words[at] = ~Order.least(~max(words, at), ~x) ^ Long.MIN_VALUE;
  }

  public static void merge(long[] words, int at, long[] later, int laterAt) {
    add(words, at, max(later, laterAt));
  }

  @AggregateFunction(
      value = "max",
      doc = "The greatest value; NaN is above every number.",
      neverFails = true)
  public static @SqlType("T") long max(long[] words, int at) {
    return words[at] ^ Long.MIN_VALUE;
  }
}
