package io.millrace.runtime.pattern;

import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.Memory;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Partial or complete matches, from {@link #head} up to {@link #end}, in the order of their starts
 * and then of preference. Each row begins with the words named here; its registers follow.
 */
public class Threads extends Rows {
  /** The number of words before the registers. */
  public static final int HEADER = 4;

  static final int STATE = 0;

  /** The number of its first row. */
  static final int START = 1;

  /** The time of its first row; once it is complete, the number of its last row. */
  static final int TIME = 2;

  /** The number of the row that AFTER MATCH SKIP TO names, or 0. */
  static final int MARK = 3;

  private static final int SMALL_CAPACITY = 16;

  int head;
  int end;
  private final int stride;
  private final boolean holdsObjects;
  private final Memory memory;
  private int capacity = 1;
  private @Nullable Trail @Nullable [] trails;

  Threads(Shape shape, boolean hasTrails, Memory memory) {
    super(shape, 1);
    this.memory = memory;
    stride = shape.words();
    holdsObjects = hasTrails || shape.refs() > 0;
    trails = hasTrails ? new Trail[1] : null;
  }

  final long get(int slot, int word) {
    return words[slot * stride + word];
  }

  final void set(int slot, int word, long value) {
    words[slot * stride + word] = value;
  }

  final @Nullable Trail trail(int slot) {
    return trails == null ? null : trails[slot];
  }

  final void setTrail(int slot, @Nullable Trail trail) {
    if (trails != null) {
      trails[slot] = trail;
    }
  }

  final int size() {
    return end - head;
  }

  /** The slot after the last, which becomes a thread's when {@link #end} is moved on. */
  final int spare() {
    if (end == capacity) {
      reallocate(2 * size() + 1);
    }
    return end;
  }

  /** The first of so many slots side by side that no thread has. */
  final int reserve(int count) {
    if (count > head && end + count > capacity) {
      reallocate(size() + 2 * count);
    }
    return count <= head ? 0 : end;
  }

  /** Keeps the threads in those slots, and no others. */
  final void replaceWith(int first, int count) {
    truncate(head);
    head = first;
    end = first + count;
  }

  final List<Integer> states() {
    return IntStream.range(head, end).mapToObj(slot -> (int) get(slot, STATE)).toList();
  }

  final void put(int slot, Threads from, int fromSlot) {
    copy(slot, from, fromSlot);
    setTrail(slot, from.trail(fromSlot));
  }

  final void add(Threads from, int fromSlot) {
    put(spare(), from, fromSlot);
    end++;
  }

  /**
   * Adds a thread in the order of the starts, in place of any of the same start. Returns its slot.
   */
  final int replace(Threads from, int fromSlot) {
    long start = from.get(fromSlot, START);
    int low = head;
    for (int high = end; low < high; ) {
      int middle = (low + high) >>> 1;
      if (get(middle, START) < start) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    if (low == end || get(low, START) != start) {
      int after = end - low;
      low = spare() - after;
      move(low + 1, this, low, after);
      end++;
    }
    put(low, from, fromSlot);
    return low;
  }

  final void removeFirst() {
    forget(head++);
    if (head == end) {
      head = 0;
      end = 0;
    }
  }

  final void removeStartsBefore(long row) {
    while (head < end && get(head, START) < row) {
      removeFirst();
    }
  }

  final void removeStartsAfter(long row) {
    while (head < end && get(end - 1, START) > row) {
      forget(--end);
    }
  }

  final void truncate(int newEnd) {
    while (holdsObjects && end > newEnd) {
      forget(--end);
    }
    end = Math.min(end, newEnd);
  }

  /** Takes the place of this list's threads, and leaves the other list empty. */
  final void take(Threads other) {
    int count = other.end;
    if (count > capacity || (count < capacity / 4 && capacity > SMALL_CAPACITY)) {
      truncate(head);
      reallocate(count + count / 2 + 1);
    }
    truncate(Math.max(head, count));
    move(0, other, 0, count);
    head = 0;
    end = count;
    other.truncate(0);
  }

  private void forget(int slot) {
    release(slot);
    setTrail(slot, null);
  }

  private void move(int slot, Threads from, int fromSlot, int count) {
    if (!holdsObjects) {
      System.arraycopy(from.words, fromSlot * stride, words, slot * stride, count * stride);
      return;
    }
    copy(slot, from, fromSlot, count);
    if (trails != null && from.trails != null) {
      System.arraycopy(from.trails, fromSlot, trails, slot, count);
    }
  }

  private void reallocate(int newCapacity) {
    memory.charge((newCapacity - capacity) * shape().estimatedBytes());
    int count = size();
    move(0, this, head, count);
    head = 0;
    truncate(count);
    capacity = newCapacity;
    resize(capacity);
    trails = trails == null ? null : Arrays.copyOf(trails, capacity);
  }

  final void save(StateOutput out, Trail.Writer writer) throws IOException {
    out.writeInt(size());
    for (int slot = head; slot < end; slot++) {
      out.writeRow(Role.TOTALS, this, slot);
      writer.write(out, trail(slot));
    }
  }

  final void restore(StateInput in, Trail.Reader reader) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      in.readRow(Role.TOTALS, this, spare());
      setTrail(end++, reader.read(in));
    }
  }
}
