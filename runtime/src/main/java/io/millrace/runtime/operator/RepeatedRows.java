package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.Ints;
import io.millrace.runtime.state.Slots;
import java.io.IOException;

/**
 * The rows of a reporting window. It gives a row once for each window of a HOP, and again whenever
 * an early session changes; a row on which an expression fails is still reported only once.
 */
final class RepeatedRows {
  final Slots slots;
  final Rows rows;
  private final RowSource window;

  /** The hash of each row's last failures. */
  private final Ints failed;

  RepeatedRows(RowSource window, Shape shape) {
    this.window = window;
    slots = new Slots(window.memory);
    rows = slots.rows(shape);
    failed = slots.ints();
  }

  void emit(int slot, int sign) {
    Failures failures = window.stage.failures;
    int mark = failures.mark();
    window.emit(rows, slot, sign);
    if (failures.mark() > mark) {
      failed.set(slot, failures.withdrawRepeats(mark, failed.get(slot)));
    }
  }

  void free(int slot) {
    failed.set(slot, 0);
    rows.release(slot);
    slots.free(slot);
  }

  void write(StateOutput out, int slot) throws IOException {
    out.writeRow(Role.ROW, rows, slot);
    out.writeInt(failed.get(slot));
  }

  void read(StateInput in, int slot) throws IOException {
    in.readRow(Role.ROW, rows, slot);
    failed.set(slot, in.readInt());
  }
}
