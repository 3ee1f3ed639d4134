package io.millrace.runtime.engine;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.IntList;
import io.millrace.runtime.state.Memory;
import java.util.Arrays;

/** The rows of one short span of time, in order of arrival; then read once, in order of time. */
final class Bucket {
  private static final int FIRST_CAPACITY = 4;

  final Rows rows;

  private final Memory memory;
  private final IntList order = new IntList();
  private long[] times = {};
  private int size;
  private boolean inOrder;
  private int next;

  Bucket(Shape shape, Memory memory) {
    this.memory = memory;
    rows = new Rows(shape, 0);
    resize(FIRST_CAPACITY);
  }

  void add(long time, Rows from, int slot) {
    int place = size;
    if (place == times.length) {
      resize(Math.multiplyExact(place, 2));
    }
    times[place] = time;
    rows.copy(place, from, slot);
    size = place + 1;
  }

  private void resize(int capacity) {
    memory.charge((capacity - times.length) * (rows.shape().estimatedBytes() + Long.BYTES));
    times = Arrays.copyOf(times, capacity);
    rows.resize(capacity);
  }

  /** Ends the adding. */
  void sort() {
    int sorted = 1;
    while (sorted < size && times[sorted - 1] <= times[sorted]) {
      sorted++;
    }
    inOrder = sorted >= size;
    if (!inOrder) {
      for (int i = 0; i < size; i++) {
        order.add(i);
      }
      order.sort((left, right) -> Long.compare(times[left], times[right]));
    }
  }

  /** Gives out the rows up to that time; true if none is left. */
  boolean release(long limit, Reorder.Target target) {
    int index = next;
    for (; index < size; index++) {
      int slot = inOrder ? index : order.get(index);
      if (times[slot] > limit) {
        break;
      }
      target.accept(times[slot], rows, slot);
    }
    next = index;
    return index == size;
  }

  /**
   * Makes it ready for another span, with about the room that this one needed. References get a new
   * array, since the collector's write barrier costs several times more in an old one.
   */
  void clear() {
    if (times.length > FIRST_CAPACITY && size < times.length / 4) {
      resize(Math.max(FIRST_CAPACITY, size * 2));
    }
    if (rows.refs.length > 0) {
      rows.refs = new Object[rows.refs.length];
    }
    order.clear();
    size = 0;
    next = 0;
  }

  /** Gives its memory back. */
  void discard() {
    resize(0);
  }
}
