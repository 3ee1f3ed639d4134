package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.Ints;
import io.millrace.runtime.state.Partials;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;

/**
 * Aggregates each session as one group, without keeping rows.
 *
 * <p>Sessions are many, so a row's cost is mostly that of cache misses, each of which waits for the
 * last. But no final result needs a row before the next deadline. So rows are put off, and then a
 * run of them has its misses all at once.
 */
public abstract class SessionAggregation extends Sessions implements Partials {
  private static final int RUN = 64;

  /** The key of each row that is put off, and accumulators that have had that row alone. */
  public final Rows waitingKeys;

  public final Rows waiting;
  private final long[] times = new long[RUN];
  private final int[] guesses = new int[RUN];
  private int count;

  /** Written so that the JIT keeps the reads that fetch memory. */
  @SuppressWarnings("UnusedVariable")
  private long fetched;

  /** Each session's accumulators, at its slot. */
  private final Rows partials;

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
    waitingKeys = new Rows(shapes.key(), RUN);
    waiting = new Rows(shapes.partial(), RUN);
    fresh = new Rows(shapes.result(), 1);
    results = sessions.rows(retracts ? shapes.result() : Shape.EMPTY);
  }

  /** Generated: works out a session's row from its aggregates; false if it has none to show. */
  protected abstract boolean evaluate(int group, Rows partials, int slot);

  /**
   * Returns the slot at which the caller puts the key of a row, and adds it to the accumulators.
   */
  public final int putOff(long time) {
    if (count == RUN) {
      catchUp();
    }
    times[count] = time;
    wake(Ticks.lastBefore(Ticks.plus(time, gap)));
    return count++;
  }

  @Override
  public final void catchUp() {
    if (groups.isLarge() && !retracts) {
      long sum = groups.prefetch(waitingKeys, count, guesses);
      for (int i = 0; i < count; i++) {
        sum += prefetch(guesses[i]) + partials.prefetch(guesses[i]);
      }
      fetched = sum;
    }
    for (int i = 0; i < count; i++) {
      int session = arrive(groups.intern(waitingKeys, i), times[i]);
      merge(partials, session, waiting, i);
      added(session);
      waitingKeys.release(i);
      reset(waiting, i);
    }
    count = 0;
  }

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
  protected final void saveContents(StateOutput out, int session) throws IOException {
    out.writeRow(Role.TOTALS, partials, session);
    out.writeInt(hasResult.get(session));
    out.writeRow(Role.RESULT, results, session);
  }

  @Override
  protected final void restoreContents(StateInput in, int session) throws IOException {
    in.readRow(Role.TOTALS, partials, session);
    hasResult.set(session, in.readInt());
    in.readRow(Role.RESULT, results, session);
  }
}
