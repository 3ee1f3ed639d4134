package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;

/** SUM and AVG of FLOAT and DOUBLE, in which a row that has left leaves no trace. */
@Accumulator
public final class ExactDoubleSum extends ExactSum {
  public void add(double x) {
    change(x, 1);
  }

  public void remove(double x) {
    change(x, -1);
  }

  @AggregateFunction(value = "sum", neverFails = true)
  public double sum() {
    return toDouble();
  }

  @AggregateFunction(value = "avg", neverFails = true)
  public double avg(long count) {
    return toDouble() / count;
  }
}
