package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.Slots;
import java.io.IOException;

/** What every kind of join shares: the rows of two sides, by their keys. */
public abstract class Pairing extends Operator {
  /** How one side's rows are shaped and kept, and whether those without a partner are results. */
  public record Side(Shape shape, JoinSide.Store store, boolean preserved) {}

  public final KeyTable keys;
  public final JoinSide left;
  public final JoinSide right;

  protected Pairing(Stage stage, Shape key, Side left, Side right) {
    super(stage);
    keys = new KeyTable(key, memory);
    this.left = new JoinSide(left.shape(), left.store(), left.preserved(), keys, memory);
    this.right = new JoinSide(right.shape(), right.store(), right.preserved(), keys, memory);
  }

  /** Generated: the rest of the condition. */
  protected abstract boolean matches(Rows left, int leftSlot, Rows right, int rightSlot, int sign);

  /** Generated: carries a pair onward. */
  protected abstract void emit(Rows left, int leftSlot, Rows right, int rightSlot, int sign);

  /** Takes the side's incoming row. Its key is {@link Slots#NONE} if it can match nothing. */
  public abstract void add(JoinSide side, int key, int sign);

  protected final void forgetIfUnused(int key) {
    if (key != Slots.NONE && left.isEmpty(key) && right.isEmpty(key)) {
      keys.remove(key);
    }
  }

  @Override
  protected void saveState(StateOutput out) throws IOException {
    keys.save(
        out,
        key -> {
          left.save(out, Role.ROW, key);
          right.save(out, Role.RIGHT, key);
        });
  }

  @Override
  protected void restoreState(StateInput in) throws IOException {
    keys.restore(
        in,
        key -> {
          left.restore(in, Role.ROW, key);
          right.restore(in, Role.RIGHT, key);
        });
  }
}
