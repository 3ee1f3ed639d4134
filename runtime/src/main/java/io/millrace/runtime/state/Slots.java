package io.millrace.runtime.state;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;

/** Hands out small numbers and takes them back. The columns that it makes have room for each. */
public final class Slots {
  /** The slot of nothing. */
  public static final int NONE = -1;

  private static final int FIRST_CAPACITY = 4;

  private final Memory memory;
  private final List<IntConsumer> resizers = new ArrayList<>();
  private final IntList free = new IntList();
  private long bytesPerSlot;
  private int capacity = FIRST_CAPACITY;
  private int limit;

  public Slots(Memory memory) {
    this.memory = memory;
  }

  public Ints ints() {
    Ints column = new Ints();
    attach(Integer.BYTES, column::resize);
    return column;
  }

  IntRecords intRecords(int width) {
    IntRecords column = new IntRecords(width);
    attach((long) width * Integer.BYTES, column::resize);
    return column;
  }

  public Longs longs() {
    Longs column = new Longs();
    attach(Long.BYTES, column::resize);
    return column;
  }

  public <T> Refs<T> refs() {
    Refs<T> column = new Refs<>();
    attach(Long.BYTES, column::resize);
    return column;
  }

  public Rows rows(Shape shape) {
    Rows rows = new Rows(shape, 0);
    attach(shape.estimatedBytes(), rows::resize);
    return rows;
  }

  private void attach(long bytes, IntConsumer resizer) {
    bytesPerSlot += bytes;
    resizers.add(resizer);
    resizer.accept(capacity);
  }

  /** A slot that is not in use. Its columns hold what they held when it was freed. */
  public int allocate() {
    if (!free.isEmpty()) {
      return free.removeLast();
    }
    if (limit == capacity) {
      grow();
    }
    return limit++;
  }

  private void grow() {
    memory.charge(capacity * bytesPerSlot);
    capacity = Math.multiplyExact(capacity, 2);
    for (IntConsumer resizer : resizers) {
      resizer.accept(capacity);
    }
  }

  public void free(int slot) {
    free.add(slot);
  }

  public void freeAll() {
    free.clear();
    limit = 0;
  }

  /** The number of slots in use. */
  public int size() {
    return limit - free.size();
  }

  /** Every slot in use is below this. */
  public int limit() {
    return limit;
  }

  /** Those in use, in the order of their memory. */
  IntList used() {
    BitSet isFree = new BitSet(limit);
    for (int i = 0; i < free.size(); i++) {
      isFree.set(free.get(i));
    }
    IntList used = new IntList();
    for (int slot = isFree.nextClearBit(0); slot < limit; slot = isFree.nextClearBit(slot + 1)) {
      used.add(slot);
    }
    return used;
  }
}
