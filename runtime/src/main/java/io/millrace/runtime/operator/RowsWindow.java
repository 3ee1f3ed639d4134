package io.millrace.runtime.operator;

import static io.millrace.runtime.state.Slots.NONE;

import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.Chain;
import io.millrace.runtime.state.Chains;
import io.millrace.runtime.state.IntList;
import io.millrace.runtime.state.Ints;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.Longs;
import io.millrace.runtime.state.Slots;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;

/**
 * The last n rows of each partition, with a slide by rows, or a range and a slide by time: O(1) a
 * row. A partition has at most n rows that are held and n that wait for the slide.
 */
public abstract class RowsWindow extends TimedOperator {
  public final KeyTable partitions;
  public final Rows rows;

  private final int limit;
  private final int rowSlide;
  private final Slots slots = new Slots(memory);
  private final Ints partitionOf = slots.ints();
  private final Longs arrival = slots.longs();
  private final Ints sinceSlide;
  private final Line held;
  private final Line waiting;

  /** Rows in arrival order: for each partition and, where time moves them, overall. */
  private final class Line {
    final Chains byPartition = new Chains(partitions.slots(), slots);
    final Chain all = new Chain(slots);
    final boolean timed = lifetime.isBounded() || lifetime.slides();

    void add(int slot) {
      byPartition.addLast(partitionOf.get(slot), slot);
      if (timed) {
        all.addLast(slot);
      }
    }

    int removeOldest(int partition) {
      int slot = byPartition.removeFirst(partition);
      if (timed) {
        all.remove(slot);
      }
      return slot;
    }

    int size(int partition) {
      return byPartition.size(partition);
    }

    IntList inOrder() {
      IntList ordered = new IntList();
      for (int slot = all.first(); slot != NONE; slot = all.next(slot)) {
        ordered.add(slot);
      }
      IntList keys = timed ? new IntList() : partitions.usedSlots();
      for (int i = 0; i < keys.size(); i++) {
        for (int slot = byPartition.first(keys.get(i));
            slot != NONE;
            slot = byPartition.next(slot)) {
          ordered.add(slot);
        }
      }
      return ordered;
    }
  }

  protected RowsWindow(
      Stage stage, Lifetime lifetime, Shape key, Shape shape, int limit, int rowSlide) {
    super(stage, lifetime);
    this.limit = limit;
    this.rowSlide = rowSlide;
    partitions = new KeyTable(key, memory);
    rows = slots.rows(shape);
    sinceSlide = partitions.slots().ints();
    held = new Line();
    waiting = new Line();
  }

  /** Returns the slot of an arriving row. The caller fills it, then calls {@link #added}. */
  public final int add(int partition) {
    int slot = slots.allocate();
    partitionOf.set(slot, partition);
    arrival.set(slot, stage.now);
    return slot;
  }

  public final void added(int slot) {
    if (rowSlide == 1 && !lifetime.slides()) {
      enter(slot);
      wake(lifetime.leave(stage.now));
      return;
    }
    int partition = partitionOf.get(slot);
    if (waiting.size(partition) == limit) {
      free(waiting.removeOldest(partition));
    }
    waiting.add(slot);
    if (lifetime.slides()) {
      wake(lifetime.enter(stage.now));
    } else if (sinceSlide.add(partition, 1) == rowSlide) {
      sinceSlide.set(partition, 0);
      while (waiting.size(partition) > 0) {
        enter(waiting.removeOldest(partition));
      }
    }
  }

  @Override
  protected final long close(long now) {
    while (held.all.size() > 0 && lifetime.hasLeft(arrival.get(held.all.first()), now)) {
      int partition = partitionOf.get(held.all.first());
      evictOldest(partition);
      if (held.size(partition) == 0 && waiting.size(partition) == 0) {
        partitions.remove(partition);
      }
    }
    while (waiting.all.size() > 0) {
      enter(waiting.removeOldest(partitionOf.get(waiting.all.first())));
    }
    return held.all.size() == 0 ? Ticks.NEVER : lifetime.leave(arrival.get(held.all.first()));
  }

  private void enter(int slot) {
    int partition = partitionOf.get(slot);
    if (held.size(partition) == limit) {
      evictOldest(partition);
    }
    held.add(slot);
    emit(rows, slot, 1);
  }

  private void evictOldest(int partition) {
    int slot = held.removeOldest(partition);
    emit(rows, slot, -1);
    free(slot);
  }

  private void free(int slot) {
    rows.release(slot);
    slots.free(slot);
  }

  @Override
  public final long deadlinesLeft() {
    return lifetime.isBounded() ? slots.size() : 0;
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    saveLine(out, held.inOrder());
    saveLine(out, waiting.inOrder());
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    restoreLine(in, held);
    restoreLine(in, waiting);
  }

  private void saveLine(StateOutput out, IntList line) throws IOException {
    out.writeEach(
        line.size(),
        i -> arrival.get(line.get(i)),
        i -> {
          int slot = line.get(i);
          partitions.writeKey(out, partitionOf.get(slot));
          out.writeInt(sinceSlide.get(partitionOf.get(slot)));
          out.writeLong(arrival.get(slot));
          out.writeRow(Role.ROW, rows, slot);
        });
  }

  private void restoreLine(StateInput in, Line line) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      int partition = partitions.readKey(in);
      sinceSlide.set(partition, in.readInt());
      int slot = add(partition);
      arrival.set(slot, in.readLong());
      in.readRow(Role.ROW, rows, slot);
      line.add(slot);
    }
  }

  @Override
  protected final void replay() {
    replay(false);
  }

  @Override
  protected final void replayOpenInstant() {
    replay(true);
  }

  private void replay(boolean ofOpenInstant) {
    IntList line = held.inOrder();
    line.sort((left, right) -> Long.compare(arrival.get(left), arrival.get(right)));
    for (int i = 0; i < line.size(); i++) {
      if ((arrival.get(line.get(i)) == stage.now) == ofOpenInstant) {
        emit(rows, line.get(i), 1);
      }
    }
  }
}
