package io.millrace.compiler.property;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The definition of a window that turns a stream into a relation. */
interface Holding {
  /** Every instant at which a row could enter, leave, or be held at a boundary. */
  LongStream instantsOf(Change change);

  /** The positions in the stream of the rows that the window holds at an instant. */
  List<Integer> held(List<Change> stream, long instant);

  /** In ticks; 0 if it does not slide. */
  default long slide() {
    return 0;
  }

  default boolean isNow() {
    return false;
  }

  /** The positions of each key's rows, up to an instant. */
  static Map<List<@Nullable Object>, List<Integer>> partitions(
      List<Change> stream, List<Integer> keys, long instant) {
    Map<List<@Nullable Object>, List<Integer>> partitions = new LinkedHashMap<>();
    for (int i = 0; i < stream.size() && stream.get(i).time() <= instant; i++) {
      List<@Nullable Object> key = keys.stream().map(stream.get(i).row()::get).toList();
      partitions.computeIfAbsent(key, absent -> new ArrayList<>()).add(i);
    }
    return partitions;
  }
}
