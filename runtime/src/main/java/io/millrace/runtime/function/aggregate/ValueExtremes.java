package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;

/** MIN and MAX of any type, over rows that can leave in any order. */
@Accumulator
public final class ValueExtremes<T> extends ValueMultiset<T> {
  public void add(T x) {
    change(x, 1);
  }

  public void remove(T x) {
    change(x, -1);
  }

  @AggregateFunction(value = "min", neverFails = true)
  public T min() {
    return counts().firstKey();
  }

  @AggregateFunction(value = "max", neverFails = true)
  public T max() {
    return counts().lastKey();
  }
}
