package io.millrace.runtime.shard;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one sender has for one input of one shard in one round, by time and order. It is
 * filled, and then read once.
 */
final class Lane {
  /** The time, the order and the sign. */
  static final int TAGS = 3;

  final int input;
  final Rows rows;

  /** Of the row that {@link #next} has moved to. */
  int slot = -1;

  long time;
  long order;
  int sign;

  /** Its place among the lanes that it is merged with. */
  int rank;

  private final int maxRows;
  private long[] tags;
  private int size;
  private @Nullable Overflow overflow;

  /** Rows past the greatest number go to a temporary file. */
  Lane(int input, Shape shape, int capacity, int maxRows) {
    this.input = input;
    this.maxRows = maxRows;
    rows = new Rows(shape, capacity);
    tags = new long[capacity * TAGS];
  }

  void add(long rowTime, long rowOrder, int rowSign, Rows from, int fromSlot) {
    int at = size * TAGS;
    if (at == tags.length && !grow()) {
      overflow = overflow == null ? new Overflow(rows.shape()) : overflow;
      overflow.add(rowTime, rowOrder, rowSign, from, fromSlot);
      return;
    }
    tags[at] = rowTime;
    tags[at + 1] = rowOrder;
    tags[at + 2] = rowSign;
    rows.copy(size++, from, fromSlot);
  }

  private boolean grow() {
    if (size >= maxRows) {
      return false;
    }
    int capacity = Math.min(size * 2, maxRows);
    tags = Arrays.copyOf(tags, capacity * TAGS);
    rows.resize(capacity);
    return true;
  }

  /** Of the rows in memory. */
  int size() {
    return size;
  }

  /** Moves to the next row, or at first to the first. False if none is left. */
  boolean next() {
    if (slot + 1 < size) {
      slot++;
    } else if (overflow == null || !overflow.takeInto(tags, rows, slot)) {
      return false;
    }
    time = tags[slot * TAGS];
    order = tags[slot * TAGS + 1];
    sign = (int) tags[slot * TAGS + 2];
    return true;
  }
}
