package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.function.Accumulator;
import io.millrace.runtime.function.AggregateFunction;
import io.millrace.runtime.value.Order;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** ARG_MIN and ARG_MAX, by a key of any type. Each is a pair of key and value. */
@Accumulator(refs = 2)
@SuppressWarnings("TypeParameterUnusedInFormals") // T is that of add
public final class ValueArgEnds {
  private ValueArgEnds() {}

  public static <T, K> void add(@Nullable Object[] refs, int refAt, @Nullable T x, K key) {
    List<@Nullable Object> pair = RankedValues.pair(key, x);
    ValueMin.add(refs, refAt, pair);
    offerGreatest(refs, refAt + 1, pair);
  }

  public static void merge(
      @Nullable Object[] refs, int refAt, @Nullable Object[] later, int laterAt) {
    ValueMin.merge(refs, refAt, later, laterAt);
    if (later[laterAt + 1] instanceof List<?> pair) {
      offerGreatest(refs, refAt + 1, pair);
    }
  }

  @AggregateFunction(value = "arg_min", neverFails = true)
  public static <T> @Nullable T argMin(@Nullable Object[] refs, int refAt) {
    return RankedValues.valueOf(refs[refAt]);
  }

  @AggregateFunction(value = "arg_max", neverFails = true)
  public static <T> @Nullable T argMax(@Nullable Object[] refs, int refAt) {
    return RankedValues.valueOf(refs[refAt + 1]);
  }

  private static void offerGreatest(@Nullable Object[] refs, int refAt, List<?> pair) {
    int byKey = refs[refAt] instanceof List<?> held ? Order.compare(pair.get(0), held.get(0)) : 1;
    if (byKey > 0 || (byKey == 0 && Order.compare(pair, refs[refAt]) < 0)) {
      refs[refAt] = pair;
    }
  }
}
