package io.millrace.runtime.operator;

import static io.millrace.runtime.state.Slots.NONE;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.KeyTable;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * A symmetric hash join: O(1 + the other side's rows of the key) a change. Each change is joined
 * with the other side as it stands, which is right in whatever order an instant's changes come.
 */
public abstract class Join extends Operator {
  /** How one side's rows are shaped and kept, and whether those without a partner are results. */
  public record Side(Shape shape, JoinSide.Store store, boolean preserved) {}

  public final KeyTable keys;
  public final JoinSide left;
  public final JoinSide right;

  /** Whether each left row comes out once: with the right's padding if it has no partner. */
  private final boolean marks;

  protected Join(Stage stage, Shape key, Side left, Side right, boolean marks) {
    super(stage);
    this.marks = marks;
    keys = new KeyTable(key, memory);
    this.left = new JoinSide(left.shape(), left.store(), left.preserved(), keys, memory);
    this.right = new JoinSide(right.shape(), right.store(), right.preserved(), keys, memory);
  }

  /** Generated: the rest of the condition. */
  protected abstract boolean matches(Rows left, int leftSlot, Rows right, int rightSlot, int sign);

  /** Generated: carries a pair onward. */
  protected abstract void emit(Rows left, int leftSlot, Rows right, int rightSlot, int sign);

  /** Takes the side's incoming row. Its key is {@link Slots#NONE} if it can match nothing. */
  public final void add(JoinSide side, int key, int sign) {
    if (key == NONE || side.store == JoinSide.Store.NOTHING) {
      join(side, side.incoming, 0, key, sign);
      return;
    }
    int slot = sign > 0 ? side.insert(key, 1) : side.findLeaving(key);
    long partners = join(side, side.rows, slot, key, sign);
    if (side.preserved) {
      side.partners.set(slot, partners);
    }
    if (sign < 0) {
      side.remove(key, slot);
      if (left.isEmpty(key) && right.isEmpty(key)) {
        keys.remove(key);
      }
    }
  }

  /** Returns the number of the row's partners. */
  private long join(JoinSide side, Rows rows, int slot, int key, int sign) {
    boolean isLeft = side == left;
    JoinSide other = isLeft ? right : left;
    long partners = 0;
    for (int row = key == NONE ? NONE : other.first(key); row != NONE; row = other.next(row)) {
      Rows leftRows = isLeft ? rows : other.rows;
      Rows rightRows = isLeft ? other.rows : rows;
      int leftSlot = isLeft ? slot : row;
      int rightSlot = isLeft ? row : slot;
      if (matches(leftRows, leftSlot, rightRows, rightSlot, sign)) {
        long copies = other.copies(row);
        partners += copies;
        if (other.preserved && other.partners.add(row, sign) == Math.max(0, sign)) {
          flip(other, row, sign);
        }
        for (long i = marks ? 0 : copies; i > 0; i--) {
          emit(leftRows, leftSlot, rightRows, rightSlot, sign);
        }
      }
    }
    if (side.preserved) {
      emitAlone(side, rows, slot, partners > 0, sign);
    }
    return partners;
  }

  /** A stored row has gained its first partner, or lost its last. */
  private void flip(JoinSide side, int row, int sign) {
    for (long i = side.copies(row); i > 0; i--) {
      emitAlone(side, side.rows, row, sign < 0, -1);
      emitAlone(side, side.rows, row, sign > 0, 1);
    }
  }

  private void emitAlone(JoinSide side, Rows rows, int slot, boolean matched, int sign) {
    if (side == right && !matched) {
      emit(left.padding, 0, rows, slot, sign);
    } else if (!matched || marks) {
      emit(rows, slot, matched ? right.incoming : right.padding, 0, sign);
    }
  }

  @Override
  protected final void saveState(DataOutput out) throws IOException {
    keys.save(
        out,
        key -> {
          left.save(out, key);
          right.save(out, key);
        });
  }

  @Override
  protected final void restoreState(DataInput in) throws IOException {
    keys.restore(
        in,
        key -> {
          left.restore(in, key);
          right.restore(in, key);
        });
  }
}
