package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.IntList;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.Longs;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;

/**
 * An instant's net change: no + and - that cancel, the - rows first, and otherwise in order of
 * arrival. O(1) a row.
 */
public abstract class Net extends RowSource {
  public final KeyTable rows;

  /** Whether rows from before the first instant wait for it. */
  private final boolean holdsInitialRows;

  private final Longs balance;

  /** The slot of each + row, and the complement of the slot of each - row. */
  private final IntList arrivals = new IntList();

  protected Net(Stage stage, Shape shape, boolean holdsInitialRows) {
    super(stage);
    this.holdsInitialRows = holdsInitialRows;
    rows = new KeyTable(shape, memory);
    balance = rows.slots().longs();
  }

  public final void add(int row, int sign) {
    balance.add(row, sign);
    arrivals.add(sign > 0 ? row : ~row);
    if (!holdsInitialRows || stage.now != Ticks.DAWN) {
      wake(stage.now);
    }
  }

  /** A row has entered something that the query reads. */
  public final void stir() {
    if (!arrivals.isEmpty() && stage.now != Ticks.DAWN) {
      wake(stage.now);
    }
  }

  @Override
  protected final long close(long now) {
    settle(-1);
    settle(1);
    arrivals.clear();
    rows.clear();
    return Ticks.NEVER;
  }

  private void settle(int sign) {
    for (int i = 0; i < arrivals.size(); i++) {
      int row = sign > 0 ? arrivals.get(i) : ~arrivals.get(i);
      if (row >= 0 && balance.get(row) * sign > 0) {
        balance.add(row, -sign);
        emit(rows.keys, row, sign);
      }
    }
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    out.writeEach(
        arrivals.size(),
        i -> {
          int arrival = arrivals.get(i);
          rows.writeKey(out, arrival >= 0 ? arrival : ~arrival);
          out.writeBoolean(arrival >= 0);
        });
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      int row = rows.readKey(in);
      boolean enters = in.readBoolean();
      balance.add(row, enters ? 1 : -1);
      arrivals.add(enters ? row : ~row);
    }
  }
}
