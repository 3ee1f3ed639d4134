package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.value.Ticks;

/**
 * Stands in for an operator of another piece that watches this one's windows. A stir goes out as a
 * blank row with the sign 0, once an instant.
 */
public class Outbox extends Operator {
  private final Rows blank;
  private final boolean firstOnly;
  private long toldUpTo = Ticks.DAWN;

  protected Outbox(Stage stage, Shape shape, boolean firstOnly) {
    super(stage);
    blank = new Rows(shape, 1);
    this.firstOnly = firstOnly;
  }

  public final void stir() {
    if (stage.now > toldUpTo) {
      toldUpTo = firstOnly ? Ticks.NEVER : stage.now;
      stage.output(stage.now, blank, 0, 0);
    }
  }

  @Override
  protected final void saveState(StateOutput out) {}

  @Override
  protected final void restoreState(StateInput in) {}
}
