package io.millrace.runtime.operator;

import static io.millrace.runtime.state.Slots.NONE;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;

/**
 * A symmetric hash join: O(1 + the other side's rows of the key) a change. Each change is joined
 * with the other side as it stands, which is right in whatever order an instant's changes come.
 */
public abstract class Join extends Pairing {
  /** Whether each left row comes out once: with the right's padding if it has no partner. */
  private final boolean marks;

  protected Join(Stage stage, Shape key, Side left, Side right, boolean marks) {
    super(stage, key, left, right);
    this.marks = marks;
  }

  @Override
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
      forgetIfUnused(key);
    }
  }

  /** Returns the number of the row's partners. */
  private long join(JoinSide side, Rows rows, int slot, int key, int sign) {
    boolean isLeft = side == left;
    JoinSide other = isLeft ? right : left;
    long partners = 0;
    for (int row = key == NONE ? NONE : other.firstFor(key, side, rows, slot);
        row != NONE;
        row = other.next(row)) {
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
}
