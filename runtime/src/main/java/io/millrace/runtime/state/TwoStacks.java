package io.millrace.runtime.state;

import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import java.io.IOException;

/**
 * The aggregate of a first-in, first-out queue of partial aggregates: O(1) amortised. It never
 * subtracts, so an entry that has left leaves no trace, not even a rounding error.
 *
 * <p>The oldest {@code frontSize} entries each hold the aggregate of themselves and the later ones
 * of that front. The others are as they were pushed, and their aggregate is kept at {@code BACK}.
 * When the front runs out, all entries become the front.
 *
 * <p>It is its own rows, which saves a cache miss on each use.
 */
public final class TwoStacks extends Rows {
  private static final int BACK = 0;
  private static final int FIRST_CAPACITY = 2;
  private static final int SMALL_CAPACITY = 16;
  private static final int OBJECT_BYTES = 96;

  private final Memory memory;
  private final int limit;
  private int capacity = FIRST_CAPACITY;
  private int head;
  private int size;
  private int frontSize;

  /** The queue never has more entries than the limit. */
  public TwoStacks(Shape shape, int limit, Memory memory) {
    super(shape, FIRST_CAPACITY + 1);
    memory.charge(OBJECT_BYTES + (capacity + 1) * shape.estimatedBytes());
    this.memory = memory;
    this.limit = limit;
  }

  public int size() {
    return size;
  }

  public void push(Partials partials, Rows from, int fromSlot) {
    int slot = append();
    partials.assign(this, slot, from, fromSlot);
    partials.merge(this, BACK, from, fromSlot);
  }

  public void pop(Partials partials) {
    if (frontSize == 0) {
      flip(partials);
    }
    release(slot(0));
    head = head + 1 == capacity ? 0 : head + 1;
    frontSize--;
    size--;
    if (size < capacity / 4 && capacity > SMALL_CAPACITY) {
      reallocate(capacity / 2);
    }
  }

  /** Sets slot 0 of {@code into} to the aggregate of all entries. */
  public void total(Partials partials, Rows into) {
    if (frontSize == 0) {
      partials.assign(into, 0, this, BACK);
    } else {
      partials.assign(into, 0, this, slot(0));
      partials.merge(into, 0, this, BACK);
    }
  }

  private void flip(Partials partials) {
    for (int i = size - 2; i >= 0; i--) {
      partials.merge(this, slot(i), this, slot(i + 1));
    }
    partials.reset(this, BACK);
    frontSize = size;
  }

  private int append() {
    if (size == capacity) {
      reallocate(
          Math.min(limit, capacity + Math.max(capacity / 8, Math.min(capacity, SMALL_CAPACITY))));
    }
    return slot(size++);
  }

  private int slot(int index) {
    int place = head + index;
    return 1 + (place < capacity ? place : place - capacity);
  }

  private void reallocate(int newCapacity) {
    Shape shape = shape();
    memory.charge((newCapacity - capacity) * shape.estimatedBytes());
    Rows resized = new Rows(shape, newCapacity + 1);
    int unwrapped = Math.min(size, capacity - head);
    resized.copy(BACK, this, BACK);
    resized.copy(1, this, slot(0), unwrapped);
    resized.copy(1 + unwrapped, this, 1, size - unwrapped);
    words = resized.words;
    refs = resized.refs;
    capacity = newCapacity;
    head = 0;
  }

  /** The split into front and back is kept, so that sums round after a restore as without one. */
  public void save(StateOutput out) throws IOException {
    out.writeInt(size);
    if (size > 0) {
      out.writeInt(frontSize);
      out.writeRow(Role.TOTALS, this, BACK);
    }
    for (int i = 0; i < size; i++) {
      out.writeRow(Role.TOTALS, this, slot(i));
    }
  }

  /** Takes the size, with which what was saved begins, and which is above 0. */
  public void restore(StateInput in, int count) throws IOException {
    frontSize = in.readInt();
    in.readRow(Role.TOTALS, this, BACK);
    for (int left = count; left > 0; left--) {
      int slot = append();
      in.readRow(Role.TOTALS, this, slot);
    }
  }
}
