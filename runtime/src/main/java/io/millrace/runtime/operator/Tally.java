package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.IntList;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.Longs;
import java.io.IOException;

/** DISTINCT, INTERSECT and EXCEPT: counts each row on either side. O(1) a change. */
public abstract class Tally extends RowSource {
  /** DISTINCT is EXCEPT with nothing on the right. */
  public enum Rule {
    INTERSECT,
    INTERSECT_ALL,
    EXCEPT,
    EXCEPT_ALL
  }

  public final KeyTable rows;

  private final Rule rule;
  private final Longs left;
  private final Longs right;

  protected Tally(Stage stage, Shape shape, Rule rule) {
    super(stage);
    this.rule = rule;
    rows = new KeyTable(shape, memory);
    left = rows.slots().longs();
    right = rows.slots().longs();
  }

  /** Returns whether the result changed. */
  public final boolean add(int row, boolean isLeft, int sign) {
    long before = copies(row);
    (isLeft ? left : right).add(row, sign);
    int change = (int) (copies(row) - before);
    if (change != 0) {
      emit(rows.keys, row, change);
    }
    if (left.get(row) == 0 && right.get(row) == 0) {
      rows.remove(row);
    }
    return change != 0;
  }

  private long copies(int row) {
    return switch (rule) {
      case INTERSECT -> Math.min(1, Math.min(left.get(row), right.get(row)));
      case INTERSECT_ALL -> Math.min(left.get(row), right.get(row));
      case EXCEPT -> right.get(row) > 0 ? 0 : Math.min(1, left.get(row));
      case EXCEPT_ALL -> Math.max(0, left.get(row) - right.get(row));
    };
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    rows.save(
        out,
        row -> {
          out.writeLong(left.get(row));
          out.writeLong(right.get(row));
        });
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    rows.restore(
        in,
        row -> {
          left.set(row, in.readLong());
          right.set(row, in.readLong());
        });
  }

  @Override
  protected final void replay() {
    IntList used = rows.usedSlots();
    for (int i = 0; i < used.size(); i++) {
      for (long count = copies(used.get(i)); count > 0; count--) {
        emit(rows.keys, used.get(i), 1);
      }
    }
  }
}
