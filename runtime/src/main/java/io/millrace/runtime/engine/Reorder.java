package io.millrace.runtime.engine;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.state.RowQueue;
import io.millrace.runtime.state.SlotHeap;
import io.millrace.runtime.state.Slots;
import io.millrace.runtime.value.Ticks;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * Holds rows until the watermark reaches them, and gives them back by time, then by arrival. Rows
 * in order go through a queue, at O(1); stragglers through a heap.
 */
final class Reorder {
  /** Takes a row that is valid only during the call. */
  interface Target {
    void accept(long time, Rows rows, int slot);
  }

  private final RowQueue inOrder;
  private final Slots slots;
  private final Rows stragglers;
  private final SlotHeap heap = new SlotHeap();
  private long arrivals;

  Reorder(Shape shape, Memory memory) {
    inOrder = new RowQueue(shape, memory);
    slots = new Slots(memory);
    stragglers = slots.rows(shape);
  }

  void add(long time, Rows rows, int slot) {
    if (inOrder.isEmpty() || time >= inOrder.time(inOrder.size() - 1)) {
      inOrder.add(time, rows, slot);
    } else {
      int place = slots.allocate();
      stragglers.copy(place, rows, slot);
      heap.add(time, arrivals++, place);
    }
  }

  /**
   * A straggler is earlier than the end of the queue, so the queue outlasts the heap; and a queued
   * row of the same time came before it.
   */
  void release(long watermark, Target target) {
    while (!inOrder.isEmpty()) {
      boolean straggles = !heap.isEmpty() && heap.firstTime() < inOrder.time(0);
      long time = straggles ? heap.firstTime() : inOrder.time(0);
      if (time > watermark) {
        return;
      } else if (straggles) {
        int slot = heap.removeFirst();
        target.accept(time, stragglers, slot);
        stragglers.release(slot);
        slots.free(slot);
      } else {
        target.accept(time, inOrder.rows, inOrder.slot(0));
        inOrder.removeFirst();
      }
    }
  }

  /** Takes every row out in order, and puts it back. */
  void save(DataOutput out) throws IOException {
    RowQueue all = new RowQueue(stragglers.shape(), new Memory(Long.MAX_VALUE));
    release(Ticks.NEVER, all::add);
    all.save(out);
    for (int i = 0; i < all.size(); i++) {
      add(all.time(i), all.rows, all.slot(i));
    }
  }

  void restore(DataInput in) throws IOException {
    inOrder.restore(in);
  }
}
