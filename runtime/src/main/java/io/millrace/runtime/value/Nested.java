package io.millrace.runtime.value;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An ARRAY or a ROW is held as an unmodifiable List of boxed carriers, and a MAP as an unmodifiable
 * Map in the order of its keys. They hold no -0, so that equals and hashCode are SQL's.
 */
public final class Nested {
  private static final int OBJECT_BYTES = 32;

  private Nested() {}

  /** Takes the array over. */
  public static List<@Nullable Object> list(@Nullable Object[] elements) {
    for (int i = 0; i < elements.length; i++) {
      elements[i] = canonical(elements[i]);
    }
    return Collections.unmodifiableList(Arrays.asList(elements));
  }

  public static List<@Nullable Object> list(Collection<?> elements) {
    return list(elements.toArray());
  }

  /** Keys and values in turn. Fails on a key that is NULL or comes twice. */
  public static Map<Object, @Nullable Object> map(@Nullable Object[] entries) {
    Map<Object, @Nullable Object> map = new TreeMap<>(Order::compare);
    for (int i = 0; i < entries.length; i += 2) {
      Object key = canonical(entries[i]);
      if (key == null || map.containsKey(key)) {
        throw new ValueException("a key of a MAP " + (key == null ? "is NULL" : "comes twice"));
      }
      map.put(key, canonical(entries[i + 1]));
    }
    return Collections.unmodifiableMap(map);
  }

  /** Roughly what a value keeps alive. */
  public static long estimatedBytes(@Nullable Object value) {
    long bytes = OBJECT_BYTES;
    if (value instanceof String text) {
      bytes += text.length();
    } else if (value instanceof Map<?, ?> map) {
      bytes += estimatedBytes(map.keySet()) + estimatedBytes(map.values());
    } else if (value instanceof Collection<?> elements) {
      for (Object element : elements) {
        bytes += estimatedBytes(element);
      }
    }
    return bytes;
  }

  private static @Nullable Object canonical(@Nullable Object value) {
    if (value instanceof Double number && number == 0) {
      return 0.0;
    }
    return value instanceof Float number && number == 0 ? (Object) 0f : value;
  }
}
