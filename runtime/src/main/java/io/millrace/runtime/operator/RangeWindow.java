package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.RowQueue;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;

/** {@code [RANGE r SLIDE s]} and {@code [NOW]}, as a queue in arrival order: O(1) a row. */
public abstract class RangeWindow extends TimedOperator {
  public final RowQueue queue;

  /** The rows at the head of the queue that have entered; the others wait for the boundary. */
  private int entered;

  protected RangeWindow(Stage stage, Lifetime lifetime, Shape shape) {
    super(stage, lifetime);
    queue = new RowQueue(shape, memory);
  }

  /** Returns the slot of an arriving row. The caller fills it, then calls {@link #added}. */
  public final int add() {
    return queue.add(stage.now);
  }

  public final void added() {
    if (!lifetime.slides()) {
      enterWaitingRows();
      wake(lifetime.leave(stage.now));
    } else if (queue.size() == entered + 1) {
      wake(lifetime.enter(stage.now));
    }
  }

  @Override
  protected final long close(long now) {
    for (; entered > 0 && lifetime.hasLeft(queue.time(0), now); entered--) {
      emit(queue.rows, queue.slot(0), -1);
      queue.removeFirst();
    }
    enterWaitingRows();
    return queue.isEmpty() ? Ticks.NEVER : lifetime.leave(queue.time(0));
  }

  private void enterWaitingRows() {
    for (; entered < queue.size(); entered++) {
      emit(queue.rows, queue.slot(entered), 1);
    }
    for (; entered > 0 && !lifetime.isBounded(); entered--) {
      queue.removeFirst();
    }
  }

  @Override
  public final long deadlinesLeft() {
    return queue.size();
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    out.writeCount(entered, i -> out.writeRow(Role.ROW, queue.rows, queue.slot(i)));
    queue.save(out);
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    entered = in.readInt();
    queue.restore(in);
  }

  @Override
  protected final void replay() {
    replay(false);
  }

  @Override
  protected final void replayOpenInstant() {
    replay(true);
  }

  private void replay(boolean ofOpenInstant) {
    for (int i = 0; i < entered; i++) {
      if ((queue.time(i) == stage.now) == ofOpenInstant) {
        emit(queue.rows, queue.slot(i), 1);
      }
    }
  }
}
