package io.millrace.runtime.shard;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import java.util.Arrays;

/** The rows that one sender has in one round, for all its receivers. It is used again and again. */
final class Parcel {
  /** What a row takes besides its columns. */
  static final int TAG_BYTES = 2 * Long.BYTES + Integer.BYTES + 1;

  static final int END = -1;

  final Rows rows;
  long[] times = {};
  long[] orders = {};
  byte[] signs = {};

  /** For each row, the slot of the next one for the same receiver, or {@link #END}. */
  int[] links = {};

  int size;

  Parcel(Shape shape) {
    rows = new Rows(shape, 0);
  }

  int capacity() {
    return times.length;
  }

  void resize(int capacity) {
    rows.resize(capacity);
    times = Arrays.copyOf(times, capacity);
    orders = Arrays.copyOf(orders, capacity);
    signs = Arrays.copyOf(signs, capacity);
    links = new int[capacity];
  }

  /** Only if it has room. */
  void add(long time, long order, int sign, Rows from, int fromSlot) {
    int slot = size++;
    times[slot] = time;
    orders[slot] = order;
    signs[slot] = (byte) sign;
    rows.copy(slot, from, fromSlot);
  }

  /** Adds the first so many rows, whose orders rise from that one. Only if it has room. */
  void addAll(Rows from, long[] rowTimes, int count, long firstOrder) {
    rows.copy(size, from, 0, count);
    System.arraycopy(rowTimes, 0, times, size, count);
    Arrays.fill(signs, size, size + count, (byte) 1);
    for (int i = 0; i < count; i++) {
      orders[size + i] = firstOrder + i;
    }
    size += count;
  }

  /**
   * Links the rows of each receiver, and gives the first slot of each. A loop of its own is several
   * times as fast as hashing each row on its way in, since the rows' loads overlap.
   */
  int[] route(Router router, int receivers) {
    int[] firsts = new int[receivers];
    Arrays.fill(firsts, END);
    int[] hashes = links;
    router.hash(rows, size, hashes);
    for (int slot = size - 1; slot >= 0; slot--) {
      int receiver = Router.shardOf(hashes[slot], receivers);
      links[slot] = firsts[receiver];
      firsts[receiver] = slot;
    }
    return firsts;
  }

  void clear() {
    Arrays.fill(rows.refs, 0, size * rows.shape().refs(), null);
    size = 0;
  }
}
