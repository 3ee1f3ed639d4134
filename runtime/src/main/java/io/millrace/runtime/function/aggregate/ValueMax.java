package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import io.millrace.runtime.value.Order;
import org.jspecify.annotations.Nullable;

/** MAX of any type. */
@Accumulator(refs = 1)
public final class ValueMax {
  private ValueMax() {}

  public static <T> void add(@Nullable Object[] refs, int refAt, T x) {
    if (refs[refAt] == null || Order.compare(x, refs[refAt]) > 0) {
      refs[refAt] = x;
    }
  }

  public static void merge(
      @Nullable Object[] refs, int refAt, @Nullable Object[] later, int laterAt) {
    Object greatest = later[laterAt];
    if (greatest != null) {
      add(refs, refAt, greatest);
    }
  }

  @AggregateFunction(value = "max", neverFails = true)
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // T is that of add
  public static <T> @Nullable T max(@Nullable Object[] refs, int refAt) {
    return (T) refs[refAt];
  }
}
