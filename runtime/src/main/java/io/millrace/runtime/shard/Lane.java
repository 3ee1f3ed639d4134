package io.millrace.runtime.shard;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.Memory;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that one sender has for one input of one shard, by time and order. It is read once. */
final class Lane {
  /** The time, the order and the sign. */
  private static final int TAGS = 3;

  final int input;
  final Rows rows;
  private final Memory memory;
  private long[] tags;
  private int size;
  private int read;

  Lane(int input, Shape shape, int capacity, Memory memory) {
    this.input = input;
    this.memory = memory;
    rows = new Rows(shape, capacity);
    tags = new long[capacity * TAGS];
  }

  void add(long time, long order, int sign, Rows from, int slot) {
    int at = size * TAGS;
    if (at == tags.length) {
      grow();
    }
    tags[at] = time;
    tags[at + 1] = order;
    tags[at + 2] = sign;
    rows.copy(size++, from, slot);
  }

  private void grow() {
    memory.charge(size * (rows.shape().estimatedBytes() + TAGS * Long.BYTES));
    tags = Arrays.copyOf(tags, Math.multiplyExact(tags.length, 2));
    rows.resize(size * 2);
  }

  int size() {
    return size;
  }

  long time(int slot) {
    return tags[slot * TAGS];
  }

  long order(int slot) {
    return tags[slot * TAGS + 1];
  }

  int sign(int slot) {
    return (int) tags[slot * TAGS + 2];
  }

  /** Returns the slot of the next row. */
  int take() {
    return read++;
  }

  /** The lane whose next row comes first, or null if all are read: O(lanes). */
  static @Nullable Lane first(Lane[] lanes) {
    Lane first = null;
    for (Lane lane : lanes) {
      if (lane.read < lane.size && (first == null || lane.comesBefore(first))) {
        first = lane;
      }
    }
    return first;
  }

  private boolean comesBefore(Lane other) {
    long time = time(read);
    long otherTime = other.time(other.read);
    return time == otherTime ? order(read) < other.order(other.read) : time < otherTime;
  }

  static Lane[] all(List<Lane> lanes) {
    return lanes.toArray(new Lane[0]);
  }
}
