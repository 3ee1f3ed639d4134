package io.millrace.runtime.function.aggregate;

import static java.util.Objects.requireNonNull;

import io.millrace.runtime.function.scalar.Limits;
import io.millrace.runtime.value.Nested;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Pairs of a key and a value, which may be NULL, sorted by key and then by value. */
class RankedValues<T> extends ValueMultiset<List<@Nullable Object>> {
  static List<@Nullable Object> pair(@Nullable Object key, @Nullable Object value) {
    return Nested.list(new @Nullable Object[] {key, value});
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // the caller made the pair
  static <V> @Nullable V valueOf(@Nullable Object pair) {
    return (V) ((List<?>) requireNonNull(pair)).get(1);
  }

  final void change(@Nullable Object key, @Nullable T value, long weight) {
    change(pair(key, value), weight);
  }

  /** The values in order, each as often as it is there. */
  final List<@Nullable T> values() {
    List<@Nullable T> values = new ArrayList<>();
    counts()
        .forEach((pair, count) -> {
          Limits.checkElements(values.size() + count);
          for (long i = 0; i < count; i++) {
            values.add(valueOf(pair));
          }
        });
    return values;
  }
}
