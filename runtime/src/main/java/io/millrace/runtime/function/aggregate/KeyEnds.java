package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import io.millrace.runtime.function.SqlType;
import io.millrace.runtime.value.Order;
import org.jspecify.annotations.Nullable;

/** FIRST and LAST, by a key of one word. Rows with equal keys sort by their values. */
@Accumulator(words = 3, refs = 2, ordered = true)
public final class KeyEnds {
  // Each end has a word for its key, and the reference at the same place for its value.
  private static final int LOW = 0;
  private static final int HIGH = 1;
  private static final int FILLED = 2;

  private KeyEnds() {}

  public static <T> void add(
      long[] words,
      int at,
      @Nullable Object[] refs,
      int refAt,
      @Nullable T x,
      @SqlType("K") long key) {
    offer(words, at, refs, refAt, x, key, 1);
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
    offerBoth(words, at, refs, refAt, later, laterAt, laterRefs, laterRefAt, 1);
  }

  @AggregateFunction(
      value = {"first", "first_value"},
      doc = "The value of the earliest row, even if it is NULL.",
      neverFails = true)
  @SuppressWarnings("TypeParameterUnusedInFormals") // T is that of add
  public static <T> @Nullable T first(long[] words, int at, @Nullable Object[] refs, int refAt) {
    return ValueMin.min(refs, refAt + LOW);
  }

  @AggregateFunction(
      value = {"last", "last_value"},
      doc = "The value of the latest row, even if it is NULL.",
      neverFails = true)
  @SuppressWarnings("TypeParameterUnusedInFormals") // T is that of add
  public static <T> @Nullable T last(long[] words, int at, @Nullable Object[] refs, int refAt) {
    return ValueMax.max(refs, refAt + HIGH);
  }

  /**
   * At the high end, equal keys fall to the greatest value for a tie of 1, and the least for -1.
   */
  static void offer(
      long[] words,
      int at,
      @Nullable Object[] refs,
      int refAt,
      @Nullable Object x,
      long key,
      int tie) {
    boolean empty = words[at + FILLED] == 0;
    words[at + FILLED] = 1;
    long low = words[at + LOW];
    if (empty || key < low || (key == low && Order.compare(x, refs[refAt + LOW]) < 0)) {
      words[at + LOW] = key;
      refs[refAt + LOW] = x;
    }
    long high = words[at + HIGH];
    if (empty || key > high || (key == high && Order.compare(x, refs[refAt + HIGH]) * tie > 0)) {
      words[at + HIGH] = key;
      refs[refAt + HIGH] = x;
    }
  }

  static void offerBoth(
      long[] words,
      int at,
      @Nullable Object[] refs,
      int refAt,
      long[] other,
      int otherAt,
      @Nullable Object[] otherRefs,
      int otherRefAt,
      int tie) {
    if (other[otherAt + FILLED] != 0) {
      offer(words, at, refs, refAt, otherRefs[otherRefAt + LOW], other[otherAt + LOW], tie);
      offer(words, at, refs, refAt, otherRefs[otherRefAt + HIGH], other[otherAt + HIGH], tie);
    }
  }
}
