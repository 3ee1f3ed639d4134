package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** FIRST and LAST, by a key of any type: the least and the greatest pair of key and value. */
@Accumulator(refs = 2, ordered = true)
@SuppressWarnings("TypeParameterUnusedInFormals") // T is that of add
public final class ValueEnds {
  private ValueEnds() {}

  public static <T, K> void add(
      @Nullable Object[] refs, int refAt, @Nullable T x, @Nullable K key) {
    List<@Nullable Object> pair = RankedValues.pair(key, x);
    ValueMin.add(refs, refAt, pair);
    ValueMax.add(refs, refAt + 1, pair);
  }

  public static void merge(
      @Nullable Object[] refs, int refAt, @Nullable Object[] later, int laterAt) {
    ValueMin.merge(refs, refAt, later, laterAt);
    ValueMax.merge(refs, refAt + 1, later, laterAt + 1);
  }

  @AggregateFunction(
      value = {"first", "first_value"},
      neverFails = true)
  public static <T> @Nullable T first(@Nullable Object[] refs, int refAt) {
    return RankedValues.valueOf(refs[refAt]);
  }

  @AggregateFunction(
      value = {"last", "last_value"},
      neverFails = true)
  public static <T> @Nullable T last(@Nullable Object[] refs, int refAt) {
    return RankedValues.valueOf(refs[refAt + 1]);
  }
}
