package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.Longs;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;

/**
 * ISTREAM or DSTREAM under EMIT EARLY: gives a row as soon as the instant has gained it, or lost
 * it, and retracts it if the rest of the instant undoes that. O(1) a change.
 */
public abstract class Provisional extends RowSource {
  public final KeyTable rows;
  private final int wantedSign;
  private final Longs balance;
  private long instant = Ticks.DAWN;

  protected Provisional(Stage stage, Shape shape, int wantedSign) {
    super(stage);
    this.wantedSign = wantedSign;
    rows = new KeyTable(shape, memory);
    balance = rows.slots().longs();
  }

  /** Is called before a row is looked up. */
  public final void prepare() {
    if (instant != stage.now) {
      instant = stage.now;
      for (int row = 0; row < rows.slots().limit(); row++) {
        balance.set(row, 0);
      }
      rows.clear();
    }
  }

  public final void add(int row, int sign) {
    int change = sign * wantedSign;
    if (balance.add(row, change) >= Math.max(0, change)) {
      emit(rows.keys, row, change);
    }
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    out.writeLong(instant);
    rows.save(out, row -> out.writeLong(balance.get(row)));
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    instant = in.readLong();
    rows.restore(in, row -> balance.set(row, in.readLong()));
  }
}
