package io.millrace.runtime.operator;

import static io.millrace.runtime.state.Slots.NONE;

import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.Chain;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.Longs;
import io.millrace.runtime.value.Ticks;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** RSTREAM: keeps a relation, and emits all of it, oldest row first, when it is stirred. */
public abstract class Bag extends Operator {
  public final KeyTable rows;

  private final Longs copies;
  private final Chain order;

  protected Bag(Stage stage, Shape shape) {
    super(stage);
    rows = new KeyTable(shape, memory);
    copies = rows.slots().longs();
    order = new Chain(rows.slots());
  }

  public final void add(int row, long more) {
    long after = copies.add(row, more);
    if (after == more) {
      order.addLast(row);
    } else if (after == 0) {
      order.remove(row);
      rows.remove(row);
    }
  }

  public final void stir() {
    wake(stage.now);
  }

  @Override
  protected final long close(long now) {
    for (int row = order.first(); row != NONE; row = order.next(row)) {
      for (long left = copies.get(row); left > 0; left--) {
        emit(rows.keys, row, 1);
      }
    }
    return Ticks.NEVER;
  }

  @Override
  protected final void saveState(DataOutput out) throws IOException {
    out.writeInt(order.size());
    for (int row = order.first(); row != NONE; row = order.next(row)) {
      rows.writeKey(out, row);
      out.writeLong(copies.get(row));
    }
  }

  @Override
  protected final void restoreState(DataInput in) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      add(rows.readKey(in), in.readLong());
    }
  }
}
