package io.millrace.runtime.engine;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.IntList;
import io.millrace.runtime.state.Memory;
import java.util.Arrays;

/**
 * The rows of one short span of time, in order of arrival; then read once, in order of time.
 *
 * <p>Each object that a straggler touches is a cache miss. So the bucket is its own rows, and keeps
 * no times while all its rows have the same one, as they do if times are coarser than buckets.
 */
final class Bucket extends Rows {
  private static final int FIRST_CAPACITY = 4;

  private final Memory memory;
  private int capacity;
  private int size;
  private long firstTime;

  /** Whether its rows have several times, which are then in {@link #times}. */
  private boolean isMixed;

  private long[] times = {};
  private final IntList order = new IntList();
  private int next;

  Bucket(Shape shape, Memory memory) {
    super(shape, 0);
    this.memory = memory;
    makeRoom(FIRST_CAPACITY);
  }

  /** Takes the time of the row that is about to be its first. */
  void begin(long time) {
    firstTime = time;
  }

  void add(long time, Rows from, int slot) {
    int place = size;
    if (place == capacity) {
      makeRoom(Math.multiplyExact(place, 2));
    }
    copy(place, from, slot);
    size = place + 1;
    if (isMixed || time != firstTime) {
      keepTime(place, time);
    }
  }

  private void keepTime(int place, long time) {
    if (!isMixed) {
      isMixed = true;
      Arrays.fill(times, 0, place, firstTime);
    }
    times[place] = time;
  }

  private void makeRoom(int rows) {
    memory.charge((rows - capacity) * (shape().estimatedBytes() + Long.BYTES));
    times = Arrays.copyOf(times, rows);
    resize(rows);
    capacity = rows;
  }

  /** Ends the adding. */
  void sort() {
    if (isMixed) {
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
      int slot = isMixed ? order.get(index) : index;
      long time = isMixed ? times[slot] : firstTime;
      if (time > limit) {
        break;
      }
      target.accept(time, this, slot);
    }
    next = index;
    return index == size;
  }

  /**
   * Makes it ready for another span, with about the room that this one needed. References get a new
   * array, since the collector's write barrier costs several times more in an old one.
   */
  void recycle() {
    if (capacity > FIRST_CAPACITY && size < capacity / 4) {
      makeRoom(Math.max(FIRST_CAPACITY, size * 2));
    }
    if (refs.length > 0) {
      refs = new Object[refs.length];
    }
    order.clear();
    isMixed = false;
    size = 0;
    next = 0;
  }

  /** Gives its memory back. */
  void discard() {
    makeRoom(0);
  }
}
