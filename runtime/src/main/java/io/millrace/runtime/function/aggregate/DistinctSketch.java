package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import io.millrace.runtime.function.SqlType;

/** APPROX_COUNT_DISTINCT, where no row is ever subtracted. */
@Accumulator
public final class DistinctSketch<T> extends Composite {
  private final HyperLogLog sketch = part(new HyperLogLog());

  public void add(@SqlType("K") long x) {
    sketch.add(x);
  }

  public void add(T x) {
    sketch.add(x);
  }

  public void merge(DistinctSketch<T> later) {
    sketch.addAll(later.sketch);
  }

  @AggregateFunction(
      value = "approx_count_distinct",
      doc =
          "The number of distinct values, with a standard error of 1.6%, in 4 KB a group or slice; exact where rows must be taken back one by one.",
      takesEmpty = true,
      neverFails = true)
  public long count() {
    return sketch.estimate();
  }
}
