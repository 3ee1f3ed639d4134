package io.millrace.runtime.operator;

import static io.millrace.runtime.value.Ticks.NEVER;

import io.millrace.api.Ending;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A stateful step of a query. Rows carry a sign: +1 enters the relation and -1 leaves it.
 *
 * <p>A snapshot names keys and rows by value, never by slot, and restoring adds them to a new
 * operator. It keeps every order that can show in the output, and may be taken within an instant.
 */
public abstract class Operator {
  protected final Stage stage;
  public final Memory memory;
  private long deadline = NEVER;
  private long stop = NEVER;
  private final List<Relay> feeds = new ArrayList<>();

  protected Operator(Stage stage) {
    this.stage = stage;
    memory = stage.memory.newPart();
    stage.operators.add(this);
  }

  /** Does what is due, once all the instant's rows are in. Returns the next deadline. */
  protected long close(long now) {
    return NEVER;
  }

  protected abstract void saveState(StateOutput out) throws IOException;

  protected abstract void restoreState(StateInput in) throws IOException;

  /** Asks for {@link #close} at that instant, unless it is to come sooner. */
  protected final void wake(long time) {
    if (time < deadline) {
      deadline = time;
      stage.wake(time);
    }
  }

  /** Closes the instant if it is due; returns the next deadline. */
  public final long step(long now) {
    if (deadline == now && now <= stop) {
      deadline = close(now);
    }
    return deadline();
  }

  /** Does at once what can be done before the instant closes, for EMIT EARLY and ON TIME. */
  protected void hurry() {
    step(stage.now);
  }

  final long deadline() {
    return deadline <= stop ? deadline : NEVER;
  }

  /** Says that this window's rows can come after the last row of the input. */
  public final void fedBy(Relay relay) {
    feeds.add(relay);
  }

  final long lastFed() {
    return feeds.stream().mapToLong(Relay::last).max().orElse(Ticks.DAWN);
  }

  /** Stops this operator's clock at its first boundary from the last row on, unless it drains. */
  protected final void stopAt(long last, long slide, Ending ending) {
    stop = ending == Ending.DRAIN ? NEVER : Ticks.roundUp(last, slide);
  }

  /** Told of the end of input. An operator that time alone can change calls {@link #stopAt}. */
  protected void end(long last, Ending ending) {}

  /** Told when all that was due after the end of input is done. */
  protected void ended() {}

  protected String describeDeadline() {
    return "the instant " + Ticks.toInstant(deadline);
  }

  /** The failures that it has reported itself, which generated code has not counted. */
  public long failures() {
    return 0;
  }

  /** The number of expiries still to come. */
  public long deadlinesLeft() {
    return 0;
  }

  /** Emits its present rows again, as they were when the last instant closed if it can tell. */
  protected void replay() {
    throw new IllegalStateException(getClass().getName() + " cannot give its rows again");
  }

  /** Emits the rows that {@link #replay} has left out. */
  protected void replayOpenInstant() {}

  /** Told that the query works out other columns than were saved for its results. */
  protected void reevaluate() {}

  /** Told that its HAVING is not the one that was saved. */
  protected void revise() {}

  /** Does what is due, for an operator that has just been given the present rows of its inputs. */
  protected void settle() {
    if (deadline <= stage.now) {
      deadline = close(stage.now);
      stage.wake(deadline);
    }
  }

  public final void save(StateOutput out) throws IOException {
    out.writeLeast(deadline);
    saveState(out);
  }

  public final void restore(StateInput in) throws IOException {
    deadline = in.readLong();
    stage.wake(deadline);
    restoreState(in);
  }
}
