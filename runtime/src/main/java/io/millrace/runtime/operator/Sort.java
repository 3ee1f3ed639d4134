package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.IntList;
import io.millrace.runtime.state.Ints;
import io.millrace.runtime.state.Slots;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.util.function.IntBinaryOperator;

/** Puts each instant's rows in order, the - rows first: O(log n) a row. */
public abstract class Sort extends RowSource {
  public final Rows rows;

  private final Slots slots = new Slots(memory);
  private final Ints signs = slots.ints();
  private final IntList order = new IntList();
  private final IntBinaryOperator comparator = this::compareSigned;

  protected Sort(Stage stage, Shape shape) {
    super(stage);
    rows = slots.rows(shape);
  }

  /** Generated: the order of two of the rows. */
  protected abstract int compare(Rows rows, int left, int right);

  /** Returns the slot for the caller to fill. */
  public final int add(int sign) {
    wake(stage.now);
    return append(sign);
  }

  private int append(int sign) {
    int slot = slots.allocate();
    signs.set(slot, sign);
    order.add(slot);
    return slot;
  }

  private int compareSigned(int left, int right) {
    int bySign = signs.get(left) - signs.get(right);
    return bySign != 0 ? bySign : compare(rows, left, right);
  }

  @Override
  protected final long close(long now) {
    order.sort(comparator);
    for (int i = 0; i < order.size(); i++) {
      int slot = order.get(i);
      emit(rows, slot, signs.get(slot));
      rows.release(slot);
    }
    order.clear();
    slots.freeAll();
    return Ticks.NEVER;
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    out.writeEach(
        order.size(),
        i -> {
          out.writeByte(signs.get(order.get(i)));
          out.writeRow(Role.ROW, rows, order.get(i));
        });
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      in.readRow(Role.ROW, rows, append(in.readByte()));
    }
  }
}
