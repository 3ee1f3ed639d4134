package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import io.millrace.runtime.function.SqlType;
import org.jspecify.annotations.Nullable;

/** ARG_MIN and ARG_MAX, by a key of one word, in the state of {@link KeyEnds}. */
@Accumulator(words = 3, refs = 2)
@SuppressWarnings("TypeParameterUnusedInFormals") // T is that of add
public final class KeyArgEnds {
  private KeyArgEnds() {}

  public static <T> void add(
      long[] words,
      int at,
      @Nullable Object[] refs,
      int refAt,
      @Nullable T x,
      @SqlType("K") long key) {
    KeyEnds.offer(words, at, refs, refAt, x, key, -1);
  }

  public static void merge(
      long[] words,
      int at,
      @Nullable Object[] refs,
      int refAt,
      long[] later,
      int laterAt,
      @Nullable Object[] laterRefs,
      int laterRefAt) {
    KeyEnds.offerBoth(words, at, refs, refAt, later, laterAt, laterRefs, laterRefAt, -1);
  }

  @AggregateFunction(
      value = "arg_min",
      doc = "The x of the row with the least key; of several such rows, the least x.",
      neverFails = true)
  public static <T> @Nullable T argMin(long[] words, int at, @Nullable Object[] refs, int refAt) {
    return KeyEnds.first(words, at, refs, refAt);
  }

  @AggregateFunction(
      value = "arg_max",
      doc = "The x of the row with the greatest key; of several such rows, the least x.",
      neverFails = true)
  public static <T> @Nullable T argMax(long[] words, int at, @Nullable Object[] refs, int refAt) {
    return KeyEnds.last(words, at, refs, refAt);
  }
}
