package io.millrace.runtime.operator;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.Ints;
import io.millrace.runtime.state.Partials;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Aggregates each session as one group, without keeping rows. */
public abstract class SessionAggregation extends Sessions implements Partials {
  /** Each session's accumulators, at its slot. */
  public final Rows partials;

  /** Where {@link #evaluate} leaves its row, at slot 0. */
  public final Rows fresh;

  /** A result is retracted as it was shown, without being evaluated again. */
  private final Rows results;

  private final Ints hasResult = sessions.ints();
  private final boolean retracts;

  protected SessionAggregation(Stage stage, Aggregation.Shapes shapes, long gap, Emit emit) {
    super(stage, gap, emit, shapes.key());
    retracts = emit != Emit.FINAL;
    partials = sessions.rows(shapes.partial());
    fresh = new Rows(shapes.result(), 1);
    results = sessions.rows(retracts ? shapes.result() : Shape.EMPTY);
  }

  /** Generated: works out a session's row from its aggregates; false if it has none to show. */
  protected abstract boolean evaluate(int group, Rows partials, int slot);

  @Override
  protected final void emitContents(int key, int session, int sign) {
    if (sign > 0 && evaluate(key, partials, session)) {
      if (retracts) {
        results.copy(session, fresh, 0);
        hasResult.set(session, 1);
      }
      emit(fresh, 0, 1);
    } else if (sign < 0 && hasResult.get(session) != 0) {
      emit(results, session, -1);
      results.release(session);
      hasResult.set(session, 0);
    }
  }

  @Override
  protected final void absorb(int into, int from) {
    merge(partials, into, partials, from);
  }

  @Override
  protected final void clear(int session) {
    reset(partials, session);
  }

  @Override
  protected final void saveContents(DataOutput out, int session) throws IOException {
    partials.write(out, session);
    out.writeInt(hasResult.get(session));
    results.write(out, session);
  }

  @Override
  protected final void restoreContents(DataInput in, int session) throws IOException {
    partials.read(in, session);
    hasResult.set(session, in.readInt());
    results.read(in, session);
  }
}
