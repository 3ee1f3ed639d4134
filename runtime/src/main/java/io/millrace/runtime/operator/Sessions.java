package io.millrace.runtime.operator;

import static io.millrace.runtime.state.Slots.NONE;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.Chains;
import io.millrace.runtime.state.Deadlines;
import io.millrace.runtime.state.Ints;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.Longs;
import io.millrace.runtime.state.Slots;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.util.List;

/**
 * The sessions of each key, whatever they hold. In time order a key has one at most, which is kept
 * at the key's own slot: O(1) a row. Where results come early, a straggler can start another,
 * extend one or join two; each is hidden before it changes, and shown again afterwards.
 */
public abstract class Sessions extends ReportingWindow {
  public final KeyTable groups;
  protected final Slots sessions;
  final long gap;
  private final Emit emit;
  private final boolean inOrder;
  private final Longs starts;
  private final Ints keyOf;
  private final Chains byKey;

  /** Each session is in one of these, by its end. */
  private final Deadlines hidden;

  private final Deadlines shown;

  /** The end of the session that has just been given a row. */
  private long newEnd;

  protected Sessions(Stage stage, long gap, Emit emit, Shape key) {
    super(stage);
    this.gap = gap;
    this.emit = emit;
    inOrder = emit == Emit.FINAL;
    groups = new KeyTable(key, memory);
    sessions = inOrder ? groups.slots() : new Slots(memory);
    starts = sessions.longs();
    hidden = new Deadlines(sessions);
    Slots early = inOrder ? new Slots(memory) : sessions;
    keyOf = early.ints();
    byKey = new Chains(inOrder ? early : groups.slots(), early);
    shown = new Deadlines(early);
  }

  /** Emits what a session holds, with this sign. */
  protected abstract void emitContents(int key, int session, int sign);

  /** Moves what one session holds into another. */
  protected abstract void absorb(int into, int from);

  protected abstract void clear(int session);

  /** Adds any rows that have been put off. */
  protected void catchUp() {}

  /** Reads what a row of the key will need, and returns something of it. */
  final long prefetch(int key) {
    return hidden.time(key);
  }

  protected abstract void saveContents(StateOutput out, int session) throws IOException;

  protected abstract void restoreContents(StateInput in, int session) throws IOException;

  /** Returns the session of a row. The caller adds the row to it, then calls {@link #added}. */
  public final int arrive(int key, long time) {
    newEnd = Ticks.plus(time, gap);
    if (!inOrder) {
      return place(key, time);
    } else if (!hidden.contains(key)) {
      starts.set(key, time);
    }
    return key;
  }

  private int place(int key, long time) {
    int target = NONE;
    long first = time;
    long reach = newEnd;
    for (int session = byKey.first(key), next; session != NONE; session = next) {
      next = byKey.next(session);
      if (time < endOf(session) && starts.get(session) < reach) {
        first = Math.min(first, starts.get(session));
        newEnd = Math.max(newEnd, endOf(session));
        hide(session);
        if (target == NONE) {
          target = session;
        } else {
          absorb(target, session);
          drop(session);
        }
      }
    }
    target = target == NONE ? open(key) : target;
    starts.set(target, first);
    return target;
  }

  private int open(int key) {
    if (inOrder) {
      return key;
    }
    int session = sessions.allocate();
    keyOf.set(session, key);
    byKey.addLast(key, session);
    return session;
  }

  public final void added(int session) {
    hidden.set(session, newEnd);
    wake(Ticks.lastBefore(newEnd));
  }

  private long endOf(int session) {
    return shown.contains(session) ? shown.time(session) : hidden.time(session);
  }

  private int keyOf(int session) {
    return inOrder ? session : keyOf.get(session);
  }

  private void emitSession(int session, long until, int sign) {
    start = starts.get(session);
    end = until;
    emitContents(keyOf(session), session, sign);
  }

  private void hide(int session) {
    if (shown.contains(session)) {
      emitSession(session, shown.time(session), -1);
    }
    shown.remove(session);
    hidden.remove(session);
  }

  private void showUpTo(long horizon) {
    while (hidden.firstTime() <= horizon && hidden.firstTime() != Ticks.NEVER) {
      int session = hidden.first();
      emitSession(session, hidden.time(session), 1);
      hidden.remove(session);
      if (inOrder) {
        drop(session);
      } else {
        shown.set(session, end);
      }
    }
  }

  private void drop(int session) {
    int key = keyOf(session);
    clear(session);
    if (!inOrder) {
      byKey.remove(key, session);
      sessions.free(session);
    }
    if (inOrder || byKey.size(key) == 0) {
      groups.remove(key);
    }
  }

  @Override
  protected final void hurry() {
    showUpTo(horizon(emit));
  }

  @Override
  protected final long close(long now) {
    catchUp();
    showUpTo(Math.max(now + 1, horizon(emit)));
    while (shown.firstTime() <= now) {
      int session = shown.first();
      hide(session);
      drop(session);
    }
    return Math.min(shown.firstTime(), Ticks.lastBefore(hidden.firstTime()));
  }

  @Override
  public final long deadlinesLeft() {
    catchUp();
    return hidden.size();
  }

  @Override
  protected final String describeDeadline() {
    catchUp();
    return "the session ending " + Ticks.toInstant(Math.min(hidden.firstTime(), shown.firstTime()));
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    catchUp();
    for (Deadlines some : List.of(hidden, shown)) {
      some.save(
          out,
          session -> {
            groups.writeKey(out, keyOf(session));
            out.writeLong(starts.get(session));
            saveContents(out, session);
          });
    }
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    for (Deadlines some : List.of(hidden, shown)) {
      some.restore(
          in,
          () -> {
            int session = open(groups.readKey(in));
            starts.set(session, in.readLong());
            restoreContents(in, session);
            return session;
          });
    }
  }

  @Override
  protected final void revise() {
    while (shown.size() > 0) {
      int session = shown.first();
      long until = shown.time(session);
      hide(session);
      hidden.set(session, until);
      wake(stage.now);
    }
  }
}
