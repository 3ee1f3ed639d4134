package io.millrace.runtime.state;

import java.util.Arrays;

/** A binary heap of slots, by time and then by a second number: O(log n). */
public final class SlotHeap {
  private long[] times = new long[4];
  private long[] ties = new long[4];
  private int[] slots = new int[4];
  private int size;

  public void add(long time, long tie, int slot) {
    if (size == slots.length) {
      times = Arrays.copyOf(times, size * 2);
      ties = Arrays.copyOf(ties, size * 2);
      slots = Arrays.copyOf(slots, size * 2);
    }
    int hole = size++;
    for (; hole > 0 && isAfter((hole - 1) / 2, time, tie); hole = (hole - 1) / 2) {
      move((hole - 1) / 2, hole);
    }
    times[hole] = time;
    ties[hole] = tie;
    slots[hole] = slot;
  }

  public int removeFirst() {
    int first = slots[0];
    int last = --size;
    int hole = 0;
    for (int child = 1; child < size; child = 2 * hole + 1) {
      if (child + 1 < size && isAfter(child, times[child + 1], ties[child + 1])) {
        child++;
      }
      if (!isAfter(last, times[child], ties[child])) {
        break;
      }
      move(child, hole);
      hole = child;
    }
    move(last, hole);
    return first;
  }

  public SlotHeap copy() {
    SlotHeap copy = new SlotHeap();
    for (int i = 0; i < size; i++) {
      copy.add(times[i], ties[i], slots[i]);
    }
    return copy;
  }

  public long firstTime() {
    return times[0];
  }

  public int size() {
    return size;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  private boolean isAfter(int index, long time, long tie) {
    return times[index] > time || (times[index] == time && ties[index] > tie);
  }

  private void move(int from, int to) {
    times[to] = times[from];
    ties[to] = ties[from];
    slots[to] = slots[from];
  }
}
