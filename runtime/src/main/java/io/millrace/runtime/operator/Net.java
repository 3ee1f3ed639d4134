package io.millrace.runtime.operator;

import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.IntList;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.Longs;
import io.millrace.runtime.value.Ticks;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** An instant's net change: no + and - that cancel, and the - rows first. O(1) a row. */
public abstract class Net extends Operator {
  public final KeyTable rows;

  private final Longs balance;
  private final IntList arrivals = new IntList();

  protected Net(Stage stage, Shape shape) {
    super(stage);
    rows = new KeyTable(shape, memory);
    balance = rows.slots().longs();
  }

  public final void add(int row, int sign) {
    balance.add(row, sign);
    arrivals.add(row);
    wake(stage.now);
  }

  @Override
  protected final long close(long now) {
    settle(-1);
    settle(1);
    arrivals.clear();
    rows.clear();
    return Ticks.NEVER;
  }

  /** A row has arrived at least as often as its balance is far from 0. */
  private void settle(int sign) {
    for (int i = 0; i < arrivals.size(); i++) {
      int row = arrivals.get(i);
      if (balance.get(row) * sign > 0) {
        balance.add(row, -sign);
        emit(rows.keys, row, sign);
      }
    }
  }

  @Override
  protected final void saveState(DataOutput out) throws IOException {
    out.writeInt(arrivals.size());
    for (int i = 0; i < arrivals.size(); i++) {
      rows.writeKey(out, arrivals.get(i));
      out.writeLong(balance.get(arrivals.get(i)));
    }
  }

  @Override
  protected final void restoreState(DataInput in) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      int row = rows.readKey(in);
      balance.set(row, in.readLong());
      arrivals.add(row);
    }
  }
}
