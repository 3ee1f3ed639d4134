package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import org.jspecify.annotations.Nullable;

/** ARG_MIN and ARG_MAX, over rows that can leave in any order. */
@Accumulator
public final class ArgExtremes<T, K> extends RankedValues<T> {
  public void add(@Nullable T x, K key) {
    change(key, x, 1);
  }

  public void remove(@Nullable T x, K key) {
    change(key, x, -1);
  }

  @AggregateFunction(value = "arg_min", neverFails = true)
  public @Nullable T argMin() {
    return valueOf(counts().firstKey());
  }

  @AggregateFunction(value = "arg_max", neverFails = true)
  public @Nullable T argMax() {
    // A key alone sorts just before its pairs.
    return valueOf(counts().tailMap(counts().lastKey().subList(0, 1)).firstKey());
  }
}
