package io.millrace.runtime.function.scalar;

import io.millrace.runtime.function.ScalarFunction;
import io.millrace.runtime.value.Nested;
import io.millrace.runtime.value.Order;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Maps, whose entries are in the order of their keys. */
public final class MapFunctions {
  private MapFunctions() {}

  @ScalarFunction(value = "element_at", neverFails = true)
  public static <K, V> @Nullable V elementAt(Map<K, V> map, K key) {
    return map.get(key);
  }

  @ScalarFunction(value = "cardinality", neverFails = true)
  public static <K, V> int cardinality(Map<K, V> map) {
    return map.size();
  }

  @ScalarFunction(
      value = "map_contains_key",
      doc = "Whether the map has the key.",
      neverFails = true)
  public static <K, V> boolean containsKey(Map<K, V> map, K key) {
    return map.containsKey(key);
  }

  @ScalarFunction(value = "map_keys", doc = "The keys, in ascending order.", neverFails = true)
  public static <K, V> List<K> keys(Map<K, V> map) {
    return ArrayFunctions.carrier(map.keySet());
  }

  @ScalarFunction(
      value = "map_values",
      doc = "The values, in the order of their keys.",
      neverFails = true)
  public static <K, V> List<V> values(Map<K, V> map) {
    return ArrayFunctions.carrier(map.values());
  }

  @ScalarFunction(
      value = "map_concat",
      doc = "The entries of both maps; for a key in both, that of b.",
      neverFails = true)
  public static <K, V> Map<K, V> concat(Map<K, V> a, Map<K, V> b) {
    Map<K, V> both = new TreeMap<>(Order::compare);
    both.putAll(a);
    both.putAll(b);
    return Collections.unmodifiableMap(both);
  }

  @ScalarFunction(
      value = "map_from_arrays",
      doc = "Pairs keys with as many values; fails on a key that is NULL or comes twice.")
  @SuppressWarnings("unchecked") // Nested.map keeps the type of each key and value
  public static <K, V> Map<K, V> fromArrays(List<K> keys, List<V> values) {
    Failures.require(keys.size() == values.size(), "a MAP needs as many values as keys");
    Object[] entries = new Object[2 * keys.size()];
    Arrays.setAll(entries, i -> (i % 2 == 0 ? keys : values).get(i / 2));
    return (Map<K, V>) Nested.map(entries);
  }
}
