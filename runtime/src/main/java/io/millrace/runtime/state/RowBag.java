package io.millrace.runtime.state;

import static io.millrace.runtime.state.Slots.NONE;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Shape;
import java.io.IOException;
import java.util.function.IntConsumer;

/** Rows with the number of copies of each, oldest first: O(1) a change. */
public final class RowBag {
  public final KeyTable rows;

  private final Longs copies;
  private final Chain order;

  public RowBag(Shape shape, Memory memory) {
    rows = new KeyTable(shape, memory);
    copies = rows.slots().longs();
    order = new Chain(rows.slots());
  }

  /** Takes a slot that {@link #rows} has just given. */
  public void add(int row, long more) {
    long after = copies.add(row, more);
    if (after == more) {
      order.addLast(row);
    } else if (after == 0) {
      order.remove(row);
      rows.remove(row);
    }
  }

  /** Gives the slot of each copy of each row. */
  public void forEach(IntConsumer action) {
    for (int row = order.first(); row != NONE; row = order.next(row)) {
      for (long left = copies.get(row); left > 0; left--) {
        action.accept(row);
      }
    }
  }

  /** Takes a row's slot and sign. */
  public interface Change {
    void accept(int row, int sign);
  }

  /** For a bag of changes, whose numbers can be negative: gives the - rows, then the + rows. */
  public void drain(Change action) {
    for (int sign = -1; sign <= 1; sign += 2) {
      for (int row = order.first(), next; row != NONE; row = next) {
        next = order.next(row);
        for (long left = copies.get(row) * sign; left > 0; left--) {
          action.accept(row, sign);
          add(row, -sign);
        }
      }
    }
  }

  public void save(StateOutput out) throws IOException {
    IntList all = new IntList();
    for (int row = order.first(); row != NONE; row = order.next(row)) {
      all.add(row);
    }
    out.writeEach(
        all.size(),
        i -> {
          rows.writeKey(out, all.get(i));
          out.writeLong(copies.get(all.get(i)));
        });
  }

  public void restore(StateInput in) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      add(rows.readKey(in), in.readLong());
    }
  }
}
