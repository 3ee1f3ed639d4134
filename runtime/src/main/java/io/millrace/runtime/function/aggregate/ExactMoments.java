package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import org.jspecify.annotations.Nullable;

/** Variance from exact sums of the values and their squares, so that nothing cancels or lingers. */
@Accumulator
public final class ExactMoments extends Composite {
  final ExactSum sum = part(new ExactSum());
  private final ExactSum squares = part(new ExactSum());

  public void add(double x) {
    change(x, 1);
  }

  public void remove(double x) {
    change(x, -1);
  }

  @AggregateFunction(value = "var_pop", neverFails = true)
  public double varPop(long count) {
    return variance(count, count);
  }

  @AggregateFunction(
      value = {"var_samp", "variance"},
      neverFails = true)
  public @Nullable Double varSamp(long count) {
    return count < 2 ? null : variance(count, count - 1);
  }

  @AggregateFunction(value = "stddev_pop", neverFails = true)
  public double stddevPop(long count) {
    return Math.sqrt(varPop(count));
  }

  @AggregateFunction(
      value = {"stddev_samp", "stddev"},
      neverFails = true)
  public @Nullable Double stddevSamp(long count) {
    return count < 2 ? null : Math.sqrt(variance(count, count - 1));
  }

  void change(double x, int weight) {
    sum.change(x, weight);
    squares.changeProduct(x, x, weight);
  }

  /** The sum of the squared deviations from the mean, times the count. */
  Dyadic spread(long count) {
    Dyadic total = sum.toDyadic();
    return squares.toDyadic().times(count).minus(total.times(total));
  }

  private double variance(long count, long divisor) {
    return sum.isFinite() ? spread(count).over(Dyadic.of(count).times(divisor)) : Double.NaN;
  }
}
