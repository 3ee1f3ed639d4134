package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import org.jspecify.annotations.Nullable;

/**
 * Covariance and regression: the {@link Moments} of y and of x, and the sum of joint deviations.
 */
@Accumulator(words = 2 * Moments.WORDS + 1)
public final class CoMoments {
  private static final int Y = 0;
  private static final int X = Moments.WORDS;
  private static final int JOINT = 2 * Moments.WORDS;

  private CoMoments() {}

  public static void add(long[] words, int at, double y, double x) {
    double before = Moments.count(words, at) == 0 ? 0 : Moments.deviation(words, at + Y, y);
    Moments.add(words, at + Y, y);
    Moments.add(words, at + X, x);
    boolean finite = Double.isFinite(y) && Double.isFinite(x);
    DoubleSum.add(
        words, at + JOINT, finite ? before * Moments.deviation(words, at + X, x) : Double.NaN);
  }

  public static void merge(long[] words, int at, long[] later, int laterAt) {
    double count = (double) Moments.count(words, at);
    double more = (double) Moments.count(later, laterAt);
    if (count > 0 && more > 0) {
      double gapY = Moments.gap(words, at + Y, later, laterAt + Y);
      double gapX = Moments.gap(words, at + X, later, laterAt + X);
      DoubleSum.add(words, at + JOINT, gapY * gapX * (count * more / (count + more)));
    }
    DoubleSum.merge(words, at + JOINT, later, laterAt + JOINT);
    Moments.merge(words, at + Y, later, laterAt + Y);
    Moments.merge(words, at + X, later, laterAt + X);
  }

  @AggregateFunction(
      value = "covar_pop",
      doc = "The covariance of a population.",
      neverFails = true)
  public static double covarPop(long[] words, int at) {
    return joint(words, at) / Moments.count(words, at);
  }

  @AggregateFunction(
      value = "covar_samp",
      doc = "The covariance of a sample; NULL for one row.",
      neverFails = true)
  public static @Nullable Double covarSamp(long[] words, int at) {
    long count = Moments.count(words, at);
    return count < 2 ? null : joint(words, at) / (count - 1);
  }

  @AggregateFunction(
      value = "corr",
      doc = "Pearson's correlation; NULL if y or x never varies.",
      neverFails = true)
  public static @Nullable Double corr(long[] words, int at) {
    double y = Moments.squares(words, at + Y);
    double x = Moments.squares(words, at + X);
    if (y == 0 || x == 0) {
      return null;
    }
    boolean productFits = y * x >= Double.MIN_NORMAL && Double.isFinite(y * x);
    double spread = productFits ? Math.sqrt(y * x) : Math.sqrt(y) * Math.sqrt(x);
    return Math.max(-1, Math.min(1, joint(words, at) / spread));
  }

  @AggregateFunction(
      value = "regr_slope",
      doc = "The slope of the least-squares line; NULL if x never varies.",
      neverFails = true)
  public static @Nullable Double slope(long[] words, int at) {
    double x = Moments.squares(words, at + X);
    return x == 0 ? null : joint(words, at) / x;
  }

  @AggregateFunction(
      value = "regr_intercept",
      doc = "The least-squares line's y where x is 0; NULL if x never varies.",
      neverFails = true)
  public static @Nullable Double intercept(long[] words, int at) {
    Double slope = slope(words, at);
    return slope == null ? null : Moments.mean(words, at + Y) - slope * Moments.mean(words, at + X);
  }

  private static double joint(long[] words, int at) {
    return Moments.get(words, at + JOINT);
  }
}
