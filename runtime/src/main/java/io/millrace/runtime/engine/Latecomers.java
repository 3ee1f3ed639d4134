package io.millrace.runtime.engine;

import io.millrace.api.OnLate;
import io.millrace.api.RejectedRowException;
import io.millrace.api.Rejection;
import io.millrace.api.Type;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.Ticks;

/** ON LATE: what one stream does with a row that is below its watermark. */
record Latecomers(OnLate policy, Cell time, Ledger ledger, Readers readers, Gate gate) {
  /** False if the policy is not to move the row up to the watermark. */
  boolean adjust(long watermark, Rows rows, int slot) {
    if (policy != OnLate.ADJUST) {
      return false;
    }
    ledger.adjusted++;
    if (time.column().type().equals(Type.TIMESTAMP)) {
      time.setWord(rows, slot, watermark);
    }
    return true;
  }

  Rejection reject(long sent, long watermark, Rows rows, int slot) {
    String detail =
        "the row is late: its time, %s, is before the watermark, %s"
            .formatted(Ticks.toInstant(sent), Ticks.toInstant(watermark));
    if (policy != OnLate.FAIL) {
      return ledger.late(detail, policy == OnLate.DROP, rows, slot);
    }
    Rejection late = ledger.late(detail + ", and the stream says ON LATE FAIL", false, rows, slot);
    RejectedRowException stop = new RejectedRowException(late);
    gate.raise(stop);
    readers.ports().stream().filter(Port::needsOrder).forEach(port -> port.query.fail(stop));
    return late;
  }
}
