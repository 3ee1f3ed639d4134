package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.Chains;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.Longs;
import io.millrace.runtime.state.Slots;
import java.io.IOException;

/** Numbers rows as they enter. Of equal rows the oldest leaves first, with its number. O(1). */
public abstract class Numbering extends RowSource {
  public final KeyTable rows;

  /** The number of the row that is being emitted. */
  public long number;

  private final Slots copies = new Slots(memory);
  private final Longs numbers = copies.longs();
  private final Chains byRow;

  protected Numbering(Stage stage, Shape shape) {
    super(stage);
    rows = new KeyTable(shape, memory);
    byRow = new Chains(rows.slots(), copies);
  }

  public final void add(int row, int sign) {
    if (sign > 0) {
      number = stage.nextInSequence();
      append(row, number);
    } else {
      int copy = byRow.removeFirst(row);
      number = numbers.get(copy);
      copies.free(copy);
    }
    emit(rows.keys, row, sign);
    if (byRow.size(row) == 0) {
      rows.remove(row);
    }
  }

  private void append(int row, long given) {
    int copy = copies.allocate();
    numbers.set(copy, given);
    byRow.addLast(row, copy);
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    rows.save(
        out,
        row -> {
          out.writeInt(byRow.size(row));
          for (int copy = byRow.first(row); copy != Slots.NONE; copy = byRow.next(copy)) {
            out.writeLong(numbers.get(copy));
          }
        });
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    rows.restore(
        in,
        row -> {
          for (int left = in.readInt(); left > 0; left--) {
            append(row, in.readLong());
          }
        });
  }
}
