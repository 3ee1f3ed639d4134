package io.millrace.runtime.operator;

import io.millrace.api.Ending;
import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.Deadlines;
import io.millrace.runtime.state.Slots;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;

/**
 * Holds each row up to an end of its own: O(1) where ends come in order, and O(log n) otherwise.
 */
public abstract class IntervalWindow extends RowSource {
  public final Rows rows;
  private final Slots slots = new Slots(memory);
  private final Deadlines ends = new Deadlines(slots);

  protected IntervalWindow(Stage stage, Shape shape) {
    super(stage);
    rows = slots.rows(shape);
  }

  /** Returns the slot of an arriving row. The caller fills it, then calls {@link #added}. */
  public final int add() {
    return slots.allocate();
  }

  public final void added(int slot, long end) {
    if (end > stage.now) {
      emit(rows, slot, 1);
    }
    if (end > stage.now && end != Ticks.NEVER) {
      ends.set(slot, end);
      wake(end);
    } else {
      free(slot);
    }
  }

  @Override
  protected final long close(long now) {
    while (ends.firstTime() <= now) {
      int slot = ends.first();
      ends.remove(slot);
      emit(rows, slot, -1);
      free(slot);
    }
    return ends.firstTime();
  }

  private void free(int slot) {
    rows.release(slot);
    slots.free(slot);
  }

  @Override
  protected final void end(long last, Ending ending) {
    stopAt(last, 1, ending);
  }

  @Override
  public final long deadlinesLeft() {
    return ends.size();
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    ends.save(out, slot -> out.writeRow(Role.ROW, rows, slot));
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    ends.restore(
        in,
        () -> {
          int slot = add();
          in.readRow(Role.ROW, rows, slot);
          return slot;
        });
  }
}
