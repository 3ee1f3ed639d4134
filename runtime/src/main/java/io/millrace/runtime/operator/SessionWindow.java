package io.millrace.runtime.operator;

import static io.millrace.runtime.state.Slots.NONE;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.Chains;
import java.io.IOException;

/** SESSION for any query: keeps each session's rows. */
public abstract class SessionWindow extends Sessions {
  public final Rows rows;
  private final RepeatedRows stored;
  private final Chains bySession;

  protected SessionWindow(Stage stage, long gap, Emit emit, Shape key, Shape shape) {
    super(stage, gap, emit, key);
    stored = new RepeatedRows(this, shape);
    rows = stored.rows;
    bySession = new Chains(sessions, stored.slots);
  }

  /** Returns the slot for the caller to fill. */
  public final int add(int session) {
    int slot = stored.slots.allocate();
    bySession.addLast(session, slot);
    return slot;
  }

  @Override
  protected final void emitContents(int key, int session, int sign) {
    for (int slot = bySession.first(session); slot != NONE; slot = bySession.next(slot)) {
      stored.emit(slot, sign);
    }
  }

  @Override
  protected final void absorb(int into, int from) {
    while (bySession.size(from) > 0) {
      bySession.addLast(into, bySession.removeFirst(from));
    }
  }

  @Override
  protected final void clear(int session) {
    while (bySession.size(session) > 0) {
      stored.free(bySession.removeFirst(session));
    }
  }

  @Override
  protected final void saveContents(StateOutput out, int session) throws IOException {
    out.writeInt(bySession.size(session));
    for (int slot = bySession.first(session); slot != NONE; slot = bySession.next(slot)) {
      stored.write(out, slot);
    }
  }

  @Override
  protected final void restoreContents(StateInput in, int session) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      stored.read(in, add(session));
    }
  }
}
