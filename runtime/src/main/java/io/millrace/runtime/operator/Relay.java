package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.RowQueue;
import io.millrace.runtime.value.Ticks;

/** Passes a stream on at once, until the input ends: see {@link LastInstants}. */
public abstract class Relay extends RowSource {
  public final RowQueue queue;

  /** The number of operators that feed it, which come just before it in the stage. */
  final int below;

  private boolean recording;
  private long last = Ticks.DAWN;

  protected Relay(Stage stage, Shape shape, int below) {
    super(stage);
    this.below = below;
    queue = new RowQueue(shape, memory);
  }

  /** Returns the slot of an arriving row. The caller fills it, then calls {@link #added}. */
  public final int add() {
    last = stage.now;
    return queue.add(last);
  }

  public final void added() {
    if (!recording) {
      close(stage.now);
    }
  }

  final void record() {
    recording = true;
  }

  final void play() {
    if (!queue.isEmpty()) {
      wake(queue.time(0));
    }
  }

  /** The time of its last row. */
  final long last() {
    return last;
  }

  @Override
  protected final long close(long now) {
    while (!queue.isEmpty() && queue.time(0) == now) {
      emit(queue.rows, queue.slot(0), 1);
      queue.removeFirst();
    }
    return queue.isEmpty() ? Ticks.NEVER : queue.time(0);
  }

  @Override
  protected final void saveState(StateOutput out) {}

  @Override
  protected final void restoreState(StateInput in) {}
}
