package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.IntList;
import io.millrace.runtime.state.Ints;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.Longs;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;

/**
 * DIFFERENCE USING: the first gained row of each key that was absent, or the first lost row of each
 * key that is gone. O(1) a row. Its input is net, and comes as the instant closes.
 */
public abstract class Difference extends RowSource {
  public final KeyTable keys;

  /** At the slot of its key. */
  public final Rows candidates;

  private final int wantedSign;
  private final Longs sizes;
  private final Longs sizesBefore;
  private final Ints isTouched;
  private final Ints hasCandidate;
  private final IntList touched = new IntList();

  protected Difference(Stage stage, Shape key, Shape shape, int wantedSign) {
    super(stage);
    this.wantedSign = wantedSign;
    keys = new KeyTable(key, memory);
    candidates = keys.slots().rows(shape);
    sizes = keys.slots().longs();
    sizesBefore = keys.slots().longs();
    isTouched = keys.slots().ints();
    hasCandidate = keys.slots().ints();
  }

  /** Returns whether the caller is to store the row as its key's candidate. */
  public final boolean add(int key, int sign) {
    if (isTouched.get(key) == 0) {
      isTouched.set(key, 1);
      sizesBefore.set(key, sizes.get(key));
      touched.add(key);
      wake(stage.now);
    }
    sizes.add(key, sign);
    return sign == wantedSign && hasCandidate.add(key, 1) == 1;
  }

  @Override
  protected final long close(long now) {
    for (int i = 0; i < touched.size(); i++) {
      int key = touched.get(i);
      if (Long.signum(sizes.get(key)) - Long.signum(sizesBefore.get(key)) == wantedSign) {
        emit(candidates, key, 1);
      }
      candidates.release(key);
      isTouched.set(key, 0);
      hasCandidate.set(key, 0);
      if (sizes.get(key) == 0) {
        keys.remove(key);
      }
    }
    touched.clear();
    return Ticks.NEVER;
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    keys.save(out, key -> out.writeLong(sizes.get(key)));
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    keys.restore(in, key -> sizes.set(key, in.readLong()));
  }
}
