package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.Deadlines;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;

/** Lets through each key's first row, and then none for a while: O(1) a row. */
public abstract class Throttle extends Operator {
  public final KeyTable keys;
  private final Deadlines silences;
  private final long range;

  protected Throttle(Stage stage, Shape key, long range) {
    super(stage);
    this.range = range;
    keys = new KeyTable(key, memory);
    silences = new Deadlines(keys.slots());
  }

  public final boolean admits(int key) {
    if (silences.contains(key) && stage.now < silences.time(key)) {
      return false;
    }
    silences.set(key, Ticks.plus(stage.now, range));
    wake(silences.time(key));
    return true;
  }

  @Override
  protected final long close(long now) {
    while (silences.firstTime() <= now) {
      int key = silences.first();
      silences.remove(key);
      keys.remove(key);
    }
    return silences.firstTime();
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    silences.save(out, key -> keys.writeKey(out, key));
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    silences.restore(in, () -> keys.readKey(in));
  }
}
