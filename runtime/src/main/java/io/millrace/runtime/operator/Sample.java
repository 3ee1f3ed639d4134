package io.millrace.runtime.operator;

import io.millrace.api.Ending;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.RowBag;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;

/**
 * EVALUATE EVERY: holds a relation's net change until the next boundary. For RSTREAM it also marks
 * each boundary at which the relation has rows, for as long as anything below can change.
 */
public abstract class Sample extends RowSource {
  public final KeyTable rows;
  private final RowBag changes;
  private final long every;
  private final boolean reports;

  /** The place, in the stage, of the first of the operators that feed it. */
  private final int firstBelow;

  private final int place;
  private long size;
  private long last = Ticks.NEVER;

  protected Sample(Stage stage, Shape shape, long every, boolean reports, int below) {
    super(stage);
    this.every = every;
    this.reports = reports;
    place = stage.operators.size() - 1;
    firstBelow = place - below;
    changes = new RowBag(shape, memory);
    rows = changes.rows;
  }

  /** Generated: tells the RSTREAM above. */
  protected abstract void mark();

  public final void add(int row, int sign) {
    changes.add(row, sign);
    size += sign;
    stir();
  }

  /** A window or a relation below has changed. */
  public final void stir() {
    if (stage.now != Ticks.DAWN) {
      wake(Ticks.roundUp(stage.now, every));
    }
  }

  @Override
  protected final long close(long now) {
    changes.drain((row, sign) -> emit(rows.keys, row, sign));
    mark();
    return reports && size > 0 && (now < last || canChange())
        ? Ticks.plus(now, every)
        : Ticks.NEVER;
  }

  private boolean canChange() {
    return stage.operators.subList(firstBelow, place).stream()
        .anyMatch(operator -> operator.deadline() != Ticks.NEVER);
  }

  @Override
  protected final void end(long lastRow, Ending ending) {
    last = lastRow;
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    out.writeGreatest(size); // it matters only to one that reports, which has no shards
    changes.save(out);
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    size = in.readLong();
    changes.restore(in);
  }
}
