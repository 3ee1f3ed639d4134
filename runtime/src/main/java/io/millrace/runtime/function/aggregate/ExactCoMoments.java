package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import org.jspecify.annotations.Nullable;

/** Covariance and regression from exact sums, so that nothing cancels or lingers. */
@Accumulator
public final class ExactCoMoments extends Composite {
  private final ExactMoments ys = part(new ExactMoments());
  private final ExactMoments xs = part(new ExactMoments());
  private final ExactSum products = part(new ExactSum());

  public void add(double y, double x) {
    change(y, x, 1);
  }

  public void remove(double y, double x) {
    change(y, x, -1);
  }

  @AggregateFunction(value = "covar_pop", neverFails = true)
  public double covarPop(long count) {
    return ratio(joint(count), Dyadic.of(count).times(count));
  }

  @AggregateFunction(value = "covar_samp", neverFails = true)
  public @Nullable Double covarSamp(long count) {
    return count < 2 ? null : ratio(joint(count), Dyadic.of(count).times(count - 1));
  }

  @AggregateFunction(value = "corr", neverFails = true)
  public @Nullable Double corr(long count) {
    Dyadic y = ys.spread(count);
    Dyadic x = xs.spread(count);
    if (isFlat(ys, y) || isFlat(xs, x)) {
      return null;
    }
    Dyadic joint = joint(count);
    return joint.signum() * Math.sqrt(ratio(joint.times(joint), y.times(x)));
  }

  @AggregateFunction(value = "regr_slope", neverFails = true)
  public @Nullable Double slope(long count) {
    Dyadic x = xs.spread(count);
    return isFlat(xs, x) ? null : ratio(joint(count), x);
  }

  @AggregateFunction(value = "regr_intercept", neverFails = true)
  public @Nullable Double intercept(long count) {
    Dyadic x = xs.spread(count);
    Dyadic scaled = ys.sum.toDyadic().times(x).minus(xs.sum.toDyadic().times(joint(count)));
    return isFlat(xs, x) ? null : ratio(scaled, x.times(count));
  }

  private void change(double y, double x, int weight) {
    ys.change(y, weight);
    xs.change(x, weight);
    products.changeProduct(y, x, weight);
  }

  /** The sum of the products of the two deviations, times the count. */
  private Dyadic joint(long count) {
    return products.toDyadic().times(count).minus(ys.sum.toDyadic().times(xs.sum.toDyadic()));
  }

  private double ratio(Dyadic dividend, Dyadic divisor) {
    return products.isFinite() ? dividend.over(divisor) : Double.NaN;
  }

  private static boolean isFlat(ExactMoments values, Dyadic spread) {
    return values.sum.isFinite() && spread.signum() == 0;
  }
}
