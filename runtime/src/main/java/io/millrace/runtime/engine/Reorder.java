package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.state.RowQueue;
import io.millrace.runtime.state.SlotHeap;
import io.millrace.runtime.state.Slots;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Holds rows until the watermark reaches them, and gives them back by time, then by arrival.
 *
 * <p>The time after the watermark is a ring of buckets, each about a thousandth of the lateness. A
 * row goes into its bucket at O(1), in order or not, and a bucket is sorted when the watermark
 * enters it. A row for that open bucket, or for a time beyond the ring, goes through a heap.
 */
final class Reorder {
  /** Takes a row that is valid only during the call. */
  interface Target {
    void accept(long time, Rows rows, int slot);
  }

  /** The lateness spans from a quarter to half of the ring. */
  private static final int RING_BITS = 12;

  private static final int MAX_SPARES = 16;

  /** Without a lateness, rows wait only for a producer that is behind: as a rule, within this. */
  private static final long USUAL_SKEW = TimeUnit.SECONDS.toNanos(1);

  private final Shape shape;
  private final Memory memory;

  /** A bucket's number is a time shifted right by so many bits. */
  private final int shift;

  /** Without a lateness it is made only when a row has to wait. */
  private @Nullable Bucket[] ring;

  private final BitSet filled = new BitSet();
  private final ArrayDeque<Bucket> spares = new ArrayDeque<>();

  /** The number of the watermark's bucket. The ring holds those after it. */
  private long reached;

  private @Nullable Bucket open;

  private final Slots slots;
  private final Rows strays;
  private final SlotHeap heap = new SlotHeap();
  private final Target toHeap = this::addToHeap;
  private long arrivals;

  Reorder(Shape shape, long lateness, Memory memory) {
    this.shape = shape;
    this.memory = memory;
    long span = lateness == 0 ? USUAL_SKEW : lateness;
    shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(span) - (RING_BITS - 1));
    ring = new Bucket[lateness == 0 ? 1 : 1 << RING_BITS];
    reached = Ticks.DAWN >> shift;
    slots = new Slots(memory);
    strays = slots.rows(shape);
  }

  /** The time is not before the watermark. */
  void add(long time, Rows rows, int slot) {
    long distance = (time >> shift) - reached;
    if (distance <= 0 || distance >= ring.length) {
      ring = ring.length == 1 ? new Bucket[1 << RING_BITS] : ring;
      addToHeap(time, rows, slot);
      return;
    }
    int place = placeOf(time >> shift);
    Bucket bucket = ring[place];
    if (bucket == null) {
      bucket = newBucket(place, time);
    }
    bucket.add(time, rows, slot);
  }

  private int placeOf(long number) {
    return (int) number & (ring.length - 1);
  }

  private Bucket newBucket(int place, long time) {
    Bucket bucket = spares.isEmpty() ? new Bucket(shape, memory) : spares.pop();
    bucket.begin(time);
    ring[place] = bucket;
    filled.set(place);
    return bucket;
  }

  private void addToHeap(long time, Rows rows, int slot) {
    int place = slots.allocate();
    strays.copy(place, rows, slot);
    heap.add(time, arrivals++, place);
  }

  /** The watermark never goes back. */
  void release(long watermark, Target target) {
    long last = watermark >> shift;
    while (reached < last && !filled.isEmpty()) {
      int from = placeOf(reached);
      int place = filled.nextSetBit(from);
      place = place < 0 ? filled.nextSetBit(0) : place;
      long number = reached + placeOf(place - from);
      if (number > last) {
        break;
      }
      drain((number << shift) - 1, target);
      openBucket(number);
    }
    reached = last;
    drain(watermark, target);
  }

  /**
   * Rows that the heap has for this bucket by now came before the bucket's own, which therefore
   * join them there. Rows that it gets later came after, and so lose a tie in {@link #drain}.
   */
  private void openBucket(long number) {
    int place = placeOf(number);
    Bucket bucket = requireNonNull(ring[place]);
    ring[place] = null;
    filled.clear(place);
    reached = number;
    bucket.sort();
    open = bucket;
    if (!heap.isEmpty() && heap.firstTime() >> shift == number) {
      drainOpen(Ticks.NEVER, toHeap);
    }
  }

  private void drain(long limit, Target target) {
    while (!heap.isEmpty() && heap.firstTime() <= limit) {
      long time = heap.firstTime();
      drainOpen(time, target);
      int slot = heap.removeFirst();
      target.accept(time, strays, slot);
      strays.release(slot);
      slots.free(slot);
    }
    drainOpen(limit, target);
  }

  private void drainOpen(long limit, Target target) {
    Bucket bucket = open;
    if (bucket != null && bucket.release(limit, target)) {
      open = null;
      if (spares.size() < MAX_SPARES) {
        bucket.recycle();
        spares.push(bucket);
      } else {
        bucket.discard();
      }
    }
  }

  /** Takes every row out in order, and puts it back. */
  void save(StateOutput out) throws IOException {
    RowQueue all = new RowQueue(shape, new Memory(Long.MAX_VALUE));
    long before = reached;
    release(Ticks.NEVER, all::add);
    reached = before;
    addAll(all);
    all.save(out);
  }

  boolean isEmpty() {
    return open == null && filled.isEmpty() && heap.isEmpty();
  }

  void restore(StateInput in) throws IOException {
    RowQueue all = new RowQueue(shape, new Memory(Long.MAX_VALUE));
    all.restore(in);
    addAll(all);
  }

  private void addAll(RowQueue all) {
    for (int i = 0; i < all.size(); i++) {
      add(all.time(i), all.rows, all.slot(i));
    }
  }
}
