package io.millrace.runtime.function.aggregate;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import org.jspecify.annotations.Nullable;

/**
 * Variance by Welford's update and Chan's merge. The mean is kept as an offset from the first
 * value, so that values far from zero lose no digits and equal ones give exactly 0.
 */
@Accumulator(words = Moments.WORDS)
public final class Moments {
  static final int WORDS = 4;

  private static final int COUNT = 0;
  private static final int ORIGIN = 1;
  private static final int OFFSET = 2;
  private static final int SQUARES = 3;

  private Moments() {}

  public static void add(long[] words, int at, double x) {
    if (words[at + COUNT] == 0) {
      words[at + ORIGIN] = doubleToRawLongBits(x);
    }
    absorb(words, at, 1, Double.isFinite(x) ? deviation(words, at, x) : Double.NaN, 0);
  }

  public static void merge(long[] words, int at, long[] later, int laterAt) {
    if (words[at + COUNT] == 0) {
      System.arraycopy(later, laterAt, words, at, WORDS);
    } else if (later[laterAt + COUNT] != 0) {
      absorb(
          words,
          at,
          count(later, laterAt),
          gap(words, at, later, laterAt),
          squares(later, laterAt));
    }
  }

  @AggregateFunction(value = "var_pop", doc = "The variance of a population.", neverFails = true)
  public static double varPop(long[] words, int at) {
    return squares(words, at) / count(words, at);
  }

  @AggregateFunction(
      value = {"var_samp", "variance"},
      doc = "The variance of a sample; NULL for one row.",
      neverFails = true)
  public static @Nullable Double varSamp(long[] words, int at) {
    long count = count(words, at);
    return count < 2 ? null : squares(words, at) / (count - 1);
  }

  @AggregateFunction(
      value = "stddev_pop",
      doc = "The standard deviation of a population.",
      neverFails = true)
  public static double stddevPop(long[] words, int at) {
    return Math.sqrt(varPop(words, at));
  }

  @AggregateFunction(
      value = {"stddev_samp", "stddev"},
      doc = "The standard deviation of a sample; NULL for one row.",
      neverFails = true)
  public static @Nullable Double stddevSamp(long[] words, int at) {
    Double variance = varSamp(words, at);
    return variance == null ? null : Math.sqrt(variance);
  }

  static long count(long[] words, int at) {
    return words[at + COUNT];
  }

  static double mean(long[] words, int at) {
    return get(words, at + ORIGIN) + get(words, at + OFFSET);
  }

  /** The sum of the squared deviations from the mean. */
  static double squares(long[] words, int at) {
    return get(words, at + SQUARES);
  }

  static double deviation(long[] words, int at, double x) {
    return (x - get(words, at + ORIGIN)) - get(words, at + OFFSET);
  }

  /** How far the other's mean is above this one's. */
  static double gap(long[] words, int at, long[] other, int otherAt) {
    return deviation(words, at, get(other, otherAt + ORIGIN)) + get(other, otherAt + OFFSET);
  }

  static double get(long[] words, int index) {
    return longBitsToDouble(words[index]);
  }

  private static void absorb(long[] words, int at, long count, double gap, double squares) {
    long before = words[at + COUNT];
    words[at + COUNT] = before + count;
    double shift = gap * count / (before + count);
    DoubleSum.add(words, at + OFFSET, shift);
    DoubleSum.add(words, at + SQUARES, squares + gap * shift * before);
  }
}
