package io.millrace.runtime.state;

import static io.millrace.runtime.state.Slots.NONE;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.util.Arrays;

/**
 * A time for each of some slots, the earliest first, and then in the order in which they were set.
 * Times that are set in order go through a queue, at O(1) amortised; the others through a heap.
 *
 * <p>Taking an entry out of the middle of the queue would cost cache misses. So it stays, and is
 * passed over because its slot no longer points at it.
 */
public final class Deadlines {
  private static final int TIME = 0;

  /**
   * 0 if the slot has no time; a place in the heap, from 1; or the complement of one in the queue.
   */
  private static final int PLACE = 1;

  private static final Shape RECORD = new Shape(2, 0);

  private final Rows records;
  private int size;

  private int[] queue = new int[4];
  private int head;
  private int tail;

  /**
   * Every time in the heap is below this. So the queue's entries win a tie: they were set first.
   */
  private long lastQueued;

  private int[] heap = new int[2];
  private int heapSize;
  private final Longs tickets;
  private long nextTicket;

  public Deadlines(Slots slots) {
    records = slots.rows(RECORD);
    tickets = slots.longs();
  }

  public void set(int slot, long time) {
    remove(slot);
    records.words[2 * slot + TIME] = time;
    if (size++ == 0 || time >= lastQueued) {
      lastQueued = time;
      if (tail == queue.length) {
        compact();
      }
      setPlace(slot, ~tail);
      queue[tail++] = slot;
    } else {
      tickets.set(slot, nextTicket++);
      if (++heapSize == heap.length) {
        heap = Arrays.copyOf(heap, heapSize * 2);
      }
      settle(slot, heapSize);
    }
  }

  /** Does nothing if the slot has no time. */
  public void remove(int slot) {
    int place = place(slot);
    setPlace(slot, 0);
    size -= place == 0 ? 0 : 1;
    if (place > 0 && place <= --heapSize) {
      settle(heap[heapSize + 1], place);
    }
  }

  private int place(int slot) {
    return (int) records.words[2 * slot + PLACE];
  }

  private void setPlace(int slot, int place) {
    records.words[2 * slot + PLACE] = place;
  }

  /** Leaves the queue at most a quarter full, with no entry to pass over. */
  private void compact() {
    int kept = 0;
    for (int i = head; i < tail; i++) {
      int slot = queue[i];
      queue[kept] = slot;
      kept += place(slot) == ~i ? 1 : 0;
    }
    for (int i = 0; i < kept; i++) {
      setPlace(queue[i], ~i);
    }
    head = 0;
    tail = kept;
    if (kept > queue.length / 4) {
      queue = Arrays.copyOf(queue, Math.multiplyExact(kept, 5));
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
    setPlace(slot, place);
  }

  private int compare(int left, int right) {
    int byTime = Long.compare(time(left), time(right));
    return byTime != 0 ? byTime : Long.compare(tickets.get(left), tickets.get(right));
  }

  public boolean contains(int slot) {
    return place(slot) != 0;
  }

  public long time(int slot) {
    return records.words[2 * slot + TIME];
  }

  /** The slot that is due first, or {@link Slots#NONE}. */
  public int first() {
    while (head < tail && place(queue[head]) != ~head) {
      head++;
    }
    int queued = head < tail ? queue[head] : NONE;
    return heapSize > 0 && (queued == NONE || time(heap[1]) < time(queued)) ? heap[1] : queued;
  }

  /** {@link Ticks#NEVER} if there is none. */
  public long firstTime() {
    return size == 0 ? Ticks.NEVER : time(first());
  }

  public int size() {
    return size;
  }

  /** Writes each time in order, and then what belongs to its slot. */
  public void save(StateOutput out, KeyTable.Transfer rest) throws IOException {
    compact();
    IntList all = new IntList();
    for (int i = head; i < tail; i++) {
      all.add(queue[i]);
      tickets.set(queue[i], Long.MIN_VALUE + i);
    }
    Arrays.stream(heap, 1, heapSize + 1).forEach(all::add);
    all.sort(this::compare);
    out.writeEach(
        all.size(),
        i -> time(all.get(i)),
        i -> {
          out.writeLong(time(all.get(i)));
          rest.of(all.get(i));
        });
  }

  /** Reads what belongs to one time into a slot. */
  public interface Reader {
    int read() throws IOException;
  }

  public void restore(StateInput in, Reader rest) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      long time = in.readLong();
      set(rest.read(), time);
    }
  }
}
