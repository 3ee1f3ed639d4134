package io.millrace.runtime.engine;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Layout;
import io.millrace.runtime.row.Reshape;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.state.Chain;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.state.Refs;
import io.millrace.runtime.state.Slots;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.util.ArrayDeque;

/** Turns a changelog into intervals: keeps when each copy of each present row entered. */
final class Lifespans {
  /** Takes a view whose time is the row's start. The end is NEVER for a row that has none. */
  interface Listener {
    void accept(ResultRow row, long end);
  }

  private final KeyTable rows;
  private final Refs<ArrayDeque<Long>> starts;
  private final Chain order;
  private final Reshape asKey;
  private final ResultRow view;
  private final Listener target;

  Lifespans(Layout layout, Memory memory, Listener target) {
    this.target = target;
    rows = new KeyTable(layout.shape(), memory);
    starts = rows.slots().refs();
    order = new Chain(rows.slots());
    asKey = new Reshape(layout.cells(), layout.cells());
    view = new ResultRow(layout);
  }

  /** The oldest copy leaves first; but a row that enters and leaves in one instant never was. */
  void accept(long time, int sign, Rows from, int slot) {
    asKey.copyAsKey(from, slot, rows.probe, 0);
    int row = rows.internProbe();
    ArrayDeque<Long> copies = copiesOf(row);
    if (sign > 0) {
      copies.add(time);
    } else if (copies.getLast() == time) {
      copies.removeLast();
    } else {
      view.show(copies.removeFirst(), 1, from, slot);
      target.accept(view, time);
    }
    if (copies.isEmpty()) {
      remove(row);
    }
  }

  private ArrayDeque<Long> copiesOf(int row) {
    ArrayDeque<Long> copies = starts.get(row);
    if (copies == null) {
      copies = new ArrayDeque<>(1);
      starts.set(row, copies);
      order.addLast(row);
    }
    return copies;
  }

  private void remove(int row) {
    starts.set(row, null);
    order.remove(row);
    rows.remove(row);
  }

  /** Gives out the rows that never left. */
  void end() {
    for (int row = order.first(); row != Slots.NONE; row = order.next(row)) {
      for (long start : copiesOf(row)) {
        view.show(start, 1, rows.keys, row);
        target.accept(view, Ticks.NEVER);
      }
    }
  }

  void save(StateOutput out) throws IOException {
    out.writeInt(order.size());
    for (int row = order.first(); row != Slots.NONE; row = order.next(row)) {
      rows.writeKey(out, row);
      out.writeInt(copiesOf(row).size());
      for (long start : copiesOf(row)) {
        out.writeLong(start);
      }
    }
  }

  void restore(StateInput in) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      ArrayDeque<Long> copies = copiesOf(rows.readKey(in));
      for (int count = in.readInt(); count > 0; count--) {
        copies.add(in.readLong());
      }
    }
  }
}
