package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.RowBag;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.util.function.IntConsumer;

/** Keeps a relation and emits all of it: whenever it is stirred (RSTREAM), or once, at the end. */
public abstract class Report extends RowSource {
  /** When the relation is given. */
  public enum When {
    STIRRED,
    /** As soon as it is stirred; what the rest of the instant changes follows as corrections. */
    EARLY,
    AT_END
  }

  public final KeyTable rows;
  private final RowBag bag;
  private final When when;
  private final IntConsumer emitter;
  private long correcting = Ticks.NEVER;

  protected Report(Stage stage, Shape shape, When when) {
    super(stage);
    this.when = when;
    bag = new RowBag(shape, memory);
    rows = bag.rows;
    emitter = row -> emit(rows.keys, row, 1);
  }

  public final void add(int row, int sign) {
    if (stage.now == correcting) {
      emit(rows.keys, row, sign);
    }
    bag.add(row, sign);
  }

  public final void stir() {
    if (stage.now != Ticks.DAWN && stage.now != correcting) {
      wake(stage.now);
    }
  }

  @Override
  protected final void ended() {
    if (when == When.AT_END) {
      wake(stage.now);
    }
  }

  @Override
  protected final long close(long now) {
    bag.forEach(emitter);
    correcting = when == When.EARLY ? now : Ticks.NEVER;
    return Ticks.NEVER;
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    out.writeLong(correcting);
    bag.save(out);
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    correcting = in.readLong();
    bag.restore(in);
  }
}
