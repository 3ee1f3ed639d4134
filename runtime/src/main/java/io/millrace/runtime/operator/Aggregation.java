package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.IntList;
import io.millrace.runtime.state.Ints;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;

/**
 * What every GROUP BY shares: the groups, and the row that each last showed. Only groups that were
 * touched are evaluated, once, when the instant closes. A changed row is retracted exactly as it
 * was shown, and all retractions come before the new rows.
 */
public abstract class Aggregation extends RowSource {
  /** The shapes of a group's key, of its partial aggregates, and of its result. */
  public record Shapes(Shape key, Shape partial, Shape result) {}

  /** Which groups show a row. */
  public enum Grouping {
    /** Those that have rows. */
    BY_KEY,
    /** The one group, even when it is empty, from the first {@link #stir}. */
    GLOBAL,
    /** The one group, from before the first instant. */
    INITIAL,
    /** None: they are the frames of an OVER, read by {@link #peek}. */
    FRAMES
  }

  private static final int TOUCHED = 1;
  private static final int SHOWN = 2;

  public final KeyTable groups;

  /** Where {@link #evaluate} leaves its row, at slot 0. */
  public final Rows fresh;

  private final Grouping grouping;

  private final Rows shown;
  private final Ints flags;
  private final IntList touched = new IntList();
  private final IntList gained = new IntList();

  protected Aggregation(Stage stage, Shapes shapes, Grouping grouping) {
    super(stage);
    this.grouping = grouping;
    groups = new KeyTable(shapes.key(), memory);
    fresh = new Rows(shapes.result(), 1);
    shown = groups.slots().rows(shapes.result());
    flags = groups.slots().ints();
    if (grouping == Grouping.INITIAL) {
      wake(Ticks.DAWN);
    }
  }

  /** Generated: works out a group's row from its aggregates; false if it has none to show. */
  protected abstract boolean evaluate(int group, Rows partials, int slot);

  /** Calls {@link #evaluate} with the aggregates of all the group's rows. */
  protected abstract boolean evaluateTotal(int group);

  protected abstract boolean isEmpty(int group);

  /** Leaves an empty group's slot ready for another key. */
  protected void forget(int group) {}

  protected abstract void saveGroup(StateOutput out, int group) throws IOException;

  protected abstract void restoreGroup(StateInput in, int group) throws IOException;

  /** A row has entered something that the query reads, so a global aggregate now has its row. */
  public final void stir() {
    if (groups.slots().size() == 0 && (stage.now != Ticks.DAWN || grouping == Grouping.INITIAL)) {
      touch(groups.internProbe());
      wake(stage.now);
    }
  }

  /** Leaves the row of a frame in {@link #fresh}; false if it has none. */
  public final boolean peek(int group) {
    return evaluateTotal(group);
  }

  protected final void touch(int group) {
    if ((flags.get(group) & TOUCHED) == 0) {
      flags.add(group, TOUCHED);
      touched.add(group);
    }
  }

  protected final boolean hasTouchedGroups() {
    return !touched.isEmpty();
  }

  protected final void publish() {
    if (grouping == Grouping.INITIAL) {
      stir();
    }
    if (touched.size() == 1) { // as in every instant, if each row has a time of its own
      if (refresh(touched.removeLast())) {
        emit(fresh, 0, 1);
      }
      return;
    }
    for (int i = 0; i < touched.size(); i++) {
      if (refresh(touched.get(i))) {
        gained.add(touched.get(i));
      }
    }
    for (int i = 0; i < gained.size(); i++) {
      emit(shown, gained.get(i), 1);
    }
    touched.clear();
    gained.clear();
  }

  /** Gives every group's row as a stream. A group stays touched for as long as it has rows. */
  protected final void report() {
    for (int i = 0; i < touched.size(); i++) {
      int group = touched.get(i);
      if (isEmpty(group)) {
        flags.set(group, 0);
        forget(group);
        groups.remove(group);
      } else {
        gained.add(group);
        if (evaluateTotal(group)) {
          emit(fresh, 0, 1);
        }
      }
    }
    touched.clear();
    for (int i = 0; i < gained.size(); i++) {
      touched.add(gained.get(i));
    }
    gained.clear();
  }

  /** Retracts the group's row if it has changed. Returns whether it has a new one to show. */
  private boolean refresh(int group) {
    boolean exists = grouping == Grouping.GLOBAL || grouping == Grouping.INITIAL || !isEmpty(group);
    boolean shows = exists && grouping != Grouping.FRAMES && evaluateTotal(group);
    boolean showed = (flags.get(group) & SHOWN) != 0;
    flags.set(group, shows ? SHOWN : 0);
    if (shows && showed && fresh.equal(0, shown, group)) {
      return false;
    }
    if (showed) {
      emit(shown, group, -1);
    }
    if (shows) {
      shown.copy(group, fresh, 0);
    } else {
      shown.release(group);
    }
    if (!exists) {
      forget(group);
      groups.remove(group);
    }
    return shows;
  }

  @Override
  protected void saveState(StateOutput out) throws IOException {
    groups.save(
        out,
        group -> {
          boolean showed = (flags.get(group) & SHOWN) != 0;
          out.writeBoolean(showed);
          if (showed) {
            out.writeRow(Role.RESULT, shown, group);
          }
          saveGroup(out, group);
        });
    out.writeEach(touched.size(), i -> groups.writeKey(out, touched.get(i)));
  }

  @Override
  protected void restoreState(StateInput in) throws IOException {
    groups.restore(
        in,
        group -> {
          if (in.readBoolean()) {
            flags.set(group, SHOWN);
            in.readRow(Role.RESULT, shown, group);
          }
          restoreGroup(in, group);
        });
    for (int left = in.readInt(); left > 0; left--) {
      touch(groups.readKey(in));
    }
  }

  @Override
  protected final void replay() {
    IntList used = groups.usedSlots();
    for (int i = 0; i < used.size(); i++) {
      if ((flags.get(used.get(i)) & SHOWN) != 0) {
        emit(shown, used.get(i), 1);
      }
    }
  }

  /** A group that has changed in the open instant shows nothing until that closes. */
  @Override
  protected final void reevaluate() {
    IntList used = groups.usedSlots();
    for (int i = 0; i < used.size(); i++) {
      int group = used.get(i);
      boolean stays = flags.get(group) == SHOWN && evaluateTotal(group);
      flags.set(group, stays ? SHOWN : flags.get(group) & TOUCHED);
      if (stays) {
        shown.copy(group, fresh, 0);
      }
    }
  }

  @Override
  protected void revise() {
    IntList used = groups.usedSlots();
    for (int i = 0; i < used.size(); i++) {
      touch(used.get(i));
      wake(stage.now);
    }
  }

  @Override
  protected final void settle() {
    if (grouping == Grouping.GLOBAL) {
      stir();
    }
    super.settle();
  }
}
