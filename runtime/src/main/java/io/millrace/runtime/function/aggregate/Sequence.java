package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** FIRST, LAST and ARRAY_AGG, over rows that can leave in any order. */
@Accumulator(ordered = true)
public final class Sequence<T, K> extends RankedValues<T> {
  public void add(@Nullable T x, @Nullable K key) {
    change(key, x, 1);
  }

  public void remove(@Nullable T x, @Nullable K key) {
    change(key, x, -1);
  }

  @AggregateFunction(
      value = {"first", "first_value"},
      neverFails = true)
  public @Nullable T first() {
    return valueOf(counts().firstKey());
  }

  @AggregateFunction(
      value = {"last", "last_value"},
      neverFails = true)
  public @Nullable T last() {
    return valueOf(counts().lastKey());
  }

  @AggregateFunction(value = "array_agg", doc = "The values in order, NULLs too.")
  public List<@Nullable T> array() {
    return Collections.unmodifiableList(values());
  }
}
