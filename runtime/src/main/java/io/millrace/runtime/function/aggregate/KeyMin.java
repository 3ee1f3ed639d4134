package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import io.millrace.runtime.function.SqlType;
import io.millrace.runtime.value.Order;

/** MIN of a one-word type. The word is the key's unsigned distance below the greatest long. */
@Accumulator(words = 1)
public final class KeyMin {
  private KeyMin() {}

  public static void add(long[] words, int at, @SqlType("T") long x) {
    words[at] = Order.least(min(words, at), x) ^ Long.MAX_VALUE;
  }

  public static void merge(long[] words, int at, long[] later, int laterAt) {
    add(words, at, min(later, laterAt));
  }

  @AggregateFunction(value = "min", doc = "The least value.", neverFails = true)
  public static @SqlType("T") long min(long[] words, int at) {
    return words[at] ^ Long.MAX_VALUE;
  }
}
