package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.RowQueue;
import io.millrace.runtime.value.Ticks;

/**
 * Where the rows of another piece come in. That piece ends first, and may give rows that are later
 * than the end of the input. They wait here until the operators above know where their clocks stop,
 * and then come when they would have come within one stage.
 */
public abstract class Inbox extends Operator {
  private final RowQueue waiting;

  /** The sign of each waiting row, in the place of its time. */
  private final RowQueue signs = new RowQueue(Shape.EMPTY, memory);

  private int input;

  protected Inbox(Stage stage, Shape shape) {
    super(stage);
    waiting = new RowQueue(shape, memory);
  }

  /** Generated: tells the operator above that a window of the other piece has stirred. */
  public abstract void stir();

  /** Takes a row of that input of the stage, or a stir, which has the sign 0. */
  public final void hold(int number, long time, int sign, Rows rows, int slot) {
    input = number;
    waiting.add(time, rows, slot);
    signs.add(sign);
    wake(time);
  }

  @Override
  protected final long close(long now) {
    while (!waiting.isEmpty() && waiting.time(0) == now) {
      if (signs.time(0) == 0) {
        stir();
      } else {
        stage.accept(input, waiting.rows, waiting.slot(0), (int) signs.time(0));
      }
      waiting.removeFirst();
      signs.removeFirst();
    }
    return waiting.isEmpty() ? Ticks.NEVER : waiting.time(0);
  }

  @Override
  protected final void saveState(StateOutput out) {}

  @Override
  protected final void restoreState(StateInput in) {}
}
