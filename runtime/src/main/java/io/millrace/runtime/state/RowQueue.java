package io.millrace.runtime.state;

import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import java.io.IOException;
import java.util.Arrays;

/** A ring of rows, each with a time: first in, first out. A slot is good until the next add. */
public final class RowQueue {
  public final Rows rows;

  private final Memory memory;
  private long[] times = new long[4];
  private int head;
  private int size;

  public RowQueue(Shape shape, Memory memory) {
    this.memory = memory;
    rows = new Rows(shape, times.length);
  }

  /** Returns the slot for the caller to fill. */
  public int add(long time) {
    if (size == times.length) {
      grow();
    }
    int slot = slot(size++);
    times[slot] = time;
    return slot;
  }

  /** Adds a copy of a row of the same shape. */
  public void add(long time, Rows from, int fromSlot) {
    int slot = add(time);
    rows.copy(slot, from, fromSlot);
  }

  /** The rows that had wrapped round move to just behind the others. */
  private void grow() {
    memory.charge(size * (rows.shape().estimatedBytes() + Long.BYTES));
    times = Arrays.copyOf(times, Math.multiplyExact(size, 2));
    rows.resize(times.length);
    System.arraycopy(times, 0, times, size, head);
    rows.copy(size, rows, 0, head);
    for (int slot = 0; slot < head; slot++) {
      rows.release(slot);
    }
  }

  /** The slot of the row that has this many before it. */
  public int slot(int index) {
    return (head + index) & (times.length - 1);
  }

  public long time(int index) {
    return times[slot(index)];
  }

  public void setTime(int index, long time) {
    times[slot(index)] = time;
  }

  public void removeFirst() {
    rows.release(head);
    head = slot(1);
    size--;
  }

  public int size() {
    return size;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  public void save(StateOutput out) throws IOException {
    out.writeEach(
        size,
        this::time,
        i -> {
          out.writeLong(time(i));
          out.writeRow(Role.ROW, rows, slot(i));
        });
  }

  public void restore(StateInput in) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      in.readRow(Role.ROW, rows, add(in.readLong()));
    }
  }
}
