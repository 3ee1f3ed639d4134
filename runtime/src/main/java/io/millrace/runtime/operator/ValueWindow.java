package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.IntList;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.Refs;
import io.millrace.runtime.state.SlotHeap;
import io.millrace.runtime.state.Slots;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;

/**
 * {@code [RANGE c ON col]} and {@code [INSTANTS n]}: holds each partition's rows whose value is
 * above a floor that only rises. O(log n) a row.
 */
public abstract class ValueWindow extends RowSource {
  private static final int PARTITION_BYTES = 200;

  private static final class Partition {
    final SlotHeap rows = new SlotHeap();
    long floor = Long.MIN_VALUE;
    long instants;
    long lastInstant = Ticks.DAWN;
  }

  public final KeyTable partitions;
  public final Rows rows;
  private final Slots slots = new Slots(memory);
  private final Refs<Partition> states;
  private long arrivals;

  protected ValueWindow(Stage stage, Shape key, Shape shape) {
    super(stage);
    partitions = new KeyTable(key, memory);
    states = partitions.slots().refs();
    rows = slots.rows(shape);
  }

  /** Returns the slot of an arriving row. The caller fills it, then calls one of the next two. */
  public final int add() {
    return slots.allocate();
  }

  /** Takes the row's value, and that less the range, as longs that sort as they do. */
  public final void addedWithValue(int partition, int slot, long value, long floor) {
    Partition state = state(partition);
    state.floor = Math.max(state.floor, floor);
    while (!state.rows.isEmpty() && state.rows.firstTime() <= state.floor) {
      int left = state.rows.removeFirst();
      emit(rows, left, -1);
      free(left);
    }
    if (value > state.floor) {
      state.rows.add(value, arrivals++, slot);
      emit(rows, slot, 1);
    } else {
      free(slot);
    }
  }

  /** The value of a row is the number of its instant. */
  public final void addedWithInstant(int partition, int slot, int count) {
    Partition state = state(partition);
    state.instants += state.lastInstant == stage.now ? 0 : 1;
    state.lastInstant = stage.now;
    addedWithValue(partition, slot, state.instants, state.instants - count);
  }

  private Partition state(int partition) {
    Partition state = states.get(partition);
    if (state == null) {
      memory.charge(PARTITION_BYTES);
      state = new Partition();
      states.set(partition, state);
    }
    return state;
  }

  private void free(int slot) {
    rows.release(slot);
    slots.free(slot);
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    partitions.save(
        out,
        partition -> {
          Partition state = state(partition);
          for (long number :
              new long[] {state.floor, state.instants, state.lastInstant, state.rows.size()}) {
            out.writeLong(number);
          }
          for (SlotHeap left = state.rows.copy(); !left.isEmpty(); ) {
            out.writeLong(left.firstTime());
            out.writeRow(Role.ROW, rows, left.removeFirst());
          }
        });
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    partitions.restore(
        in,
        partition -> {
          Partition state = state(partition);
          state.floor = in.readLong();
          state.instants = in.readLong();
          state.lastInstant = in.readLong();
          for (long left = in.readLong(); left > 0; left--) {
            int slot = add();
            state.rows.add(in.readLong(), arrivals++, slot);
            in.readRow(Role.ROW, rows, slot);
          }
        });
  }

  @Override
  protected final void replay() {
    IntList keys = partitions.usedSlots();
    for (int i = 0; i < keys.size(); i++) {
      for (SlotHeap left = state(keys.get(i)).rows.copy(); !left.isEmpty(); ) {
        emit(rows, left.removeFirst(), 1);
      }
    }
  }
}
