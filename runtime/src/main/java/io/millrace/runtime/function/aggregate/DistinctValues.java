package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;

/** APPROX_COUNT_DISTINCT over rows that can leave in any order, which no sketch can follow. */
@Accumulator
public final class DistinctValues<T> extends ValueMultiset<T> {
  public void add(T x) {
    change(x, 1);
  }

  public void remove(T x) {
    change(x, -1);
  }

  @AggregateFunction(value = "approx_count_distinct", takesEmpty = true, neverFails = true)
  public long count() {
    return counts().size();
  }
}
