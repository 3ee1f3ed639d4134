package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.RowMap;
import java.io.IOException;

/** Joins a stream, on the left, with a relation that has one row at most for a key: one probe. */
public abstract class UniqueLookup extends Operator {
  /** Where the caller puts one side's rows. */
  public static final class Inlet {
    /** The row in hand, at slot 0. */
    public final Rows incoming;

    /** A row of NULLs. */
    public final Rows padding;

    private Inlet(Shape shape) {
      incoming = new Rows(shape, 1);
      padding = new Rows(shape, 1);
    }
  }

  /** The caller puts the key of the row in hand here, at slot 0. */
  public final Rows key;

  public final Inlet left;
  public final Inlet right;
  private final RowMap table;
  private final boolean keepsUnmatched;

  protected UniqueLookup(Stage stage, Shape key, Pairing.Side left, Pairing.Side right) {
    super(stage);
    this.key = new Rows(key, 1);
    this.left = new Inlet(left.shape());
    this.right = new Inlet(right.shape());
    table = new RowMap(key, right.shape(), memory);
    keepsUnmatched = left.preserved();
  }

  /** Generated: the rest of the condition. */
  protected abstract boolean matches(Rows left, int leftSlot, Rows right, int rightSlot, int sign);

  /** Generated: carries a pair onward. */
  protected abstract void emit(Rows left, int leftSlot, Rows right, int rightSlot, int sign);

  /** Takes a row of the stream. */
  public final void look(boolean matchesNothing, int sign) {
    int place = matchesNothing ? -1 : table.find(key);
    if (place >= 0 && matches(left.incoming, 0, table.rows, place, sign)) {
      emit(left.incoming, 0, table.rows, place, sign);
    } else if (keepsUnmatched) {
      emit(left.incoming, 0, right.padding, 0, sign);
    }
  }

  /** Takes a change of the relation. */
  public final void change(boolean matchesNothing, int sign) {
    if (!matchesNothing && sign > 0) {
      table.add(key, right.incoming);
    } else if (!matchesNothing) {
      table.remove(table.find(key));
    }
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    table.save(out);
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    table.restore(in);
  }
}
