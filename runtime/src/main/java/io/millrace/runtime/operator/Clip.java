package io.millrace.runtime.operator;

import static io.millrace.runtime.state.Slots.NONE;

import io.millrace.runtime.row.Shape;

/**
 * UNTIL STREAM: passes the left rows on, and ends each at the first right row that matches it. That
 * costs O(1 + the left rows of the key). An instant's right rows come after its left rows.
 */
public abstract class Clip extends Pairing {
  protected Clip(Stage stage, Shape key, Side left, Side right) {
    super(stage, key, left, right);
  }

  @Override
  public final void add(JoinSide side, int key, int sign) {
    if (side == right) {
      clip(key);
    } else if (key == NONE) {
      emit(left.incoming, 0, right.padding, 0, sign);
    } else if (sign > 0) {
      emit(left.rows, left.insert(key, 1), right.padding, 0, 1);
    } else {
      int row = left.findLeaving(key);
      if (row != NONE) {
        retract(key, row);
      }
    }
    forgetIfUnused(key);
  }

  private void clip(int key) {
    for (int row = key == NONE ? NONE : left.first(key), next; row != NONE; row = next) {
      next = left.next(row);
      if (matches(left.rows, row, right.incoming, 0, 1)) {
        for (long copies = left.copies(row); copies > 0; copies--) {
          retract(key, row);
        }
      }
    }
  }

  private void retract(int key, int row) {
    emit(left.rows, row, right.padding, 0, -1);
    left.remove(key, row);
  }
}
