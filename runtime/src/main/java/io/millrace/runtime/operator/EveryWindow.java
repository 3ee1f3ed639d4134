package io.millrace.runtime.operator;

import io.millrace.api.Ending;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.Longs;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;

/** INCLUDE EMPTY: gives each key that has been seen, at the last tick of every window since. */
public abstract class EveryWindow extends ReportingWindow {
  public final KeyTable keys;
  private final Grid grid;
  private final Longs firstTimes;

  /** The keys are never removed, so their slots are those below this. */
  private int count;

  private long next = Long.MAX_VALUE;
  private long present = Ticks.NEVER;

  protected EveryWindow(Stage stage, Grid grid, Shape key) {
    super(stage);
    this.grid = grid;
    keys = new KeyTable(key, memory);
    firstTimes = keys.slots().longs();
  }

  public final void arrive(int key, long time) {
    if (key == count || time < firstTimes.get(key)) {
      count = Math.max(count, key + 1);
      firstTimes.set(key, time);
      next = Math.min(next, grid.first(time));
      wake(grid.boundary(next));
    }
  }

  @Override
  protected final long close(long now) {
    start = grid.start(next);
    end = grid.end(next);
    if (start > present || end == Ticks.NEVER) {
      return Ticks.NEVER;
    }
    for (int key = 0; key < count; key++) {
      if (firstTimes.get(key) < end && start < end) {
        emit(keys.keys, key, 1);
      }
    }
    next = grid.first(end);
    return grid.boundary(next);
  }

  @Override
  protected final void end(long last, Ending ending) {
    present = last;
  }

  @Override
  protected final String describeDeadline() {
    return ending(grid.end(next));
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    out.writeLeast(next);
    out.writeEach(
        count,
        key -> {
          keys.writeKey(out, key);
          out.writeLong(firstTimes.get(key));
        });
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    next = in.readLong();
    count = in.readInt();
    for (int key = 0; key < count; key++) {
      firstTimes.set(keys.readKey(in), in.readLong());
    }
  }
}
