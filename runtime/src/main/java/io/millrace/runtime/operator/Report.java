package io.millrace.runtime.operator;

import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.RowBag;
import io.millrace.runtime.value.Ticks;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.function.IntConsumer;

/** Keeps a relation and emits all of it: whenever it is stirred (RSTREAM), or once, at the end. */
public abstract class Report extends RowSource {
  public final KeyTable rows;

  private final RowBag bag;
  private final boolean atEnd;
  private final IntConsumer emitter;

  protected Report(Stage stage, Shape shape, boolean atEnd) {
    super(stage);
    this.atEnd = atEnd;
    bag = new RowBag(shape, memory);
    rows = bag.rows;
    emitter = row -> emit(rows.keys, row, 1);
  }

  public final void add(int row, int sign) {
    bag.add(row, sign);
  }

  public final void stir() {
    if (stage.now != Ticks.DAWN) {
      wake(stage.now);
    }
  }

  @Override
  protected final void ended() {
    if (atEnd) {
      wake(stage.now);
    }
  }

  @Override
  protected final long close(long now) {
    bag.forEach(emitter);
    return Ticks.NEVER;
  }

  @Override
  protected final void saveState(DataOutput out) throws IOException {
    bag.save(out);
  }

  @Override
  protected final void restoreState(DataInput in) throws IOException {
    bag.restore(in);
  }
}
