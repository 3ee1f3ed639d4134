package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import io.millrace.runtime.function.SqlType;

/** MIN and MAX of a one-word type, over rows that can leave in any order. */
@Accumulator
public final class KeyExtremes extends KeyMultiset {
  public void add(@SqlType("T") long x) {
    change(x, 1);
  }

  public void remove(@SqlType("T") long x) {
    change(x, -1);
  }

  @AggregateFunction(value = "min", neverFails = true)
  public @SqlType("T") long min() {
    return select(0);
  }

  @AggregateFunction(value = "max", neverFails = true)
  public @SqlType("T") long max() {
    return select(size() - 1);
  }
}
