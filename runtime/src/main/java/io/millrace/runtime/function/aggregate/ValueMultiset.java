package io.millrace.runtime.function.aggregate;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Persistent;
import io.millrace.runtime.function.Sized;
import io.millrace.runtime.value.Order;
import io.millrace.runtime.value.References;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A sorted multiset of boxed carriers. A change takes O(log n). */
class ValueMultiset<V> implements Persistent, Sized {
  private static final int ENTRY_BYTES = 56;

  private final NavigableMap<V, Long> counts = new TreeMap<>(Order::compare);
  private long bytes = 72;

  /** Adds copies of a value, or for a negative weight takes back copies that are there. */
  final void change(V value, long weight) {
    int before = counts.size();
    counts.merge(value, weight, (count, more) -> count + more == 0 ? null : count + more);
    if (counts.size() != before) {
      bytes += (counts.size() - before) * (ENTRY_BYTES + bytesOf(value));
    }
  }

  /** How often each value is there. The caller does not change it. */
  final NavigableMap<V, Long> counts() {
    return counts;
  }

  private static long bytesOf(@Nullable Object value) {
    return switch (value) {
      case String text -> 40 + 2L * text.length();
      case Map<?, ?> map ->
          (long) ENTRY_BYTES * map.size() + bytesOf(map.keySet()) + bytesOf(map.values());
      case Collection<?> elements -> {
        long total = 48;
        for (Object element : elements) {
          total += 4 + bytesOf(element);
        }
        yield total;
      }
      case null, default -> value instanceof BigDecimal ? 96 : 16;
    };
  }

  @Override
  public long estimatedBytes() {
    return bytes;
  }

  @Override
  public void save(DataOutput out) throws IOException {
    out.writeInt(counts.size());
    for (Map.Entry<V, Long> entry : counts.entrySet()) {
      References.write(out, entry.getKey());
      out.writeLong(entry.getValue());
    }
  }

  @Override
  @SuppressWarnings("unchecked") // save wrote values of V
  public void restore(DataInput in) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      change((V) requireNonNull(References.read(in)), in.readLong());
    }
  }
}
