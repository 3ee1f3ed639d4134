package io.millrace.flink.shuffle;

import io.millrace.api.Rejection;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.IntList;
import java.util.Arrays;
import java.util.List;

/**
 * What Flink carries as one record: rows for one input of one shard. Once sent, it never changes.
 */
public final class Batch {
  /** The input of a batch that only tells of an end. */
  public static final int NO_INPUT = -1;

  public final int input;
  public final int shard;
  public final Rows rows;
  public Progress progress = Progress.NONE;

  /** Rows that could not be used. */
  public List<Rejection> rejections = List.of();

  /** The parts of a source that were first named while this was filled. */
  public List<String> parts = List.of();

  long[] times;
  long[] orders;
  byte[] signs;
  int size;

  public Batch(int input, int shard, Shape shape, int capacity) {
    this.input = input;
    this.shard = shard;
    rows = new Rows(shape, capacity);
    times = new long[capacity];
    orders = new long[capacity];
    signs = new byte[capacity];
  }

  /** News for the queries that read {@code rejected_rows}. */
  public static Batch of(Rejection rejection) {
    Batch batch = new Batch(NO_INPUT, 0, Shape.EMPTY, 0);
    batch.rejections = List.of(rejection);
    return batch;
  }

  /** Adds a copy of a row; or with a sign of 0, a signal that has no columns. */
  public void add(long time, long order, int sign, Rows from, int slot) {
    if (size == times.length) {
      grow();
    }
    if (sign != 0) {
      rows.copy(size, from, slot);
    }
    times[size] = time;
    orders[size] = order;
    signs[size++] = (byte) sign;
  }

  private void grow() {
    int capacity = Math.max(8, size * 2);
    rows.resize(capacity);
    times = Arrays.copyOf(times, capacity);
    orders = Arrays.copyOf(orders, capacity);
    signs = Arrays.copyOf(signs, capacity);
  }

  public int size() {
    return size;
  }

  public long time(int slot) {
    return times[slot];
  }

  public int sign(int slot) {
    return signs[slot];
  }

  /** Hands on one of its rows. */
  public void give(int slot, RowTarget target) {
    target.accept(input, times[slot], orders[slot], signs[slot], rows, slot);
  }

  /** Hands on all its rows. */
  public void give(RowTarget target) {
    for (int slot = 0; slot < size; slot++) {
      give(slot, target);
    }
  }

  /** Compares two rows by time, and then by their order within the instant. */
  int compare(int slot, Batch other, int otherSlot) {
    int byTime = Long.compare(times[slot], other.times[otherSlot]);
    return byTime != 0 ? byTime : Long.compare(orders[slot], other.orders[otherSlot]);
  }

  /** The same rows in order, with equal ones as they came: O(n) if they are in order already. */
  Batch sorted() {
    int next = 1;
    while (next < size && compare(next - 1, this, next) <= 0) {
      next++;
    }
    if (next >= size) {
      return this;
    }
    IntList slots = new IntList();
    for (int slot = 0; slot < size; slot++) {
      slots.add(slot);
    }
    slots.sort((left, right) -> compare(left, this, right));
    Batch sorted = new Batch(input, shard, rows.shape(), size);
    for (int i = 0; i < size; i++) {
      int slot = slots.get(i);
      sorted.add(times[slot], orders[slot], signs[slot], rows, slot);
    }
    return sorted;
  }
}
