package io.millrace.runtime.state;

import static io.millrace.runtime.state.Slots.NONE;

import io.millrace.runtime.value.Ticks;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;

/**
 * A time for each of some slots, the earliest first, and then in the order in which they were set.
 * Times that are set in order go through a list, at O(1); the others through a heap.
 */
public final class Deadlines {
  private static final int ABSENT = 0;
  private static final int LISTED = -1;

  private final Longs times;
  private final Longs tickets;

  /** One of the constants, or a place in the heap, from 1. */
  private final Ints places;

  private final Chain list;
  private int[] heap = new int[2];
  private int heapSize;
  private long lastListed;
  private long nextTicket;

  public Deadlines(Slots slots) {
    times = slots.longs();
    tickets = slots.longs();
    places = slots.ints();
    list = new Chain(slots);
  }

  public void set(int slot, long time) {
    remove(slot);
    times.set(slot, time);
    tickets.set(slot, nextTicket++);
    if (time >= lastListed || list.size() == 0) {
      lastListed = time;
      list.addLast(slot);
      places.set(slot, LISTED);
    } else {
      if (++heapSize == heap.length) {
        heap = Arrays.copyOf(heap, heapSize * 2);
      }
      settle(slot, heapSize);
    }
  }

  /** Does nothing if the slot has no time. */
  public void remove(int slot) {
    int place = places.get(slot);
    places.set(slot, ABSENT);
    if (place == LISTED) {
      list.remove(slot);
    } else if (place != ABSENT && place <= --heapSize) {
      settle(heap[heapSize + 1], place);
    }
  }

  /** Moves a slot from a hole in the heap to where it belongs. */
  private void settle(int slot, int start) {
    int hole = start;
    for (; hole > 1 && compare(slot, heap[hole / 2]) < 0; hole /= 2) {
      put(heap[hole / 2], hole);
    }
    for (int child = 2 * hole; child <= heapSize; child = 2 * hole) {
      child += child < heapSize && compare(heap[child + 1], heap[child]) < 0 ? 1 : 0;
      if (compare(slot, heap[child]) < 0) {
        break;
      }
      put(heap[child], hole);
      hole = child;
    }
    put(slot, hole);
  }

  private void put(int slot, int place) {
    heap[place] = slot;
    places.set(slot, place);
  }

  private int compare(int left, int right) {
    int byTime = Long.compare(times.get(left), times.get(right));
    return byTime != 0 ? byTime : Long.compare(tickets.get(left), tickets.get(right));
  }

  public boolean contains(int slot) {
    return places.get(slot) != ABSENT;
  }

  public long time(int slot) {
    return times.get(slot);
  }

  /** The slot that is due first, or {@link Slots#NONE}. */
  public int first() {
    int listed = list.first();
    return heapSize > 0 && (listed == NONE || compare(heap[1], listed) < 0) ? heap[1] : listed;
  }

  /** {@link Ticks#NEVER} if there is none. */
  public long firstTime() {
    return size() == 0 ? Ticks.NEVER : times.get(first());
  }

  public int size() {
    return list.size() + heapSize;
  }

  /** Writes each time in order, and then what belongs to its slot. */
  public void save(DataOutput out, KeyTable.Transfer rest) throws IOException {
    IntList all = new IntList();
    for (int slot = list.first(); slot != NONE; slot = list.next(slot)) {
      all.add(slot);
    }
    Arrays.stream(heap, 1, heapSize + 1).forEach(all::add);
    all.sort(this::compare);
    out.writeInt(all.size());
    for (int i = 0; i < all.size(); i++) {
      out.writeLong(times.get(all.get(i)));
      rest.of(all.get(i));
    }
  }

  /** Reads what belongs to one time into a slot. */
  public interface Reader {
    int read() throws IOException;
  }

  public void restore(DataInput in, Reader rest) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      long time = in.readLong();
      set(rest.read(), time);
    }
  }
}
