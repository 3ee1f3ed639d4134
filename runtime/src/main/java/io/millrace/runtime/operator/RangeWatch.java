package io.millrace.runtime.operator;

import static io.millrace.runtime.value.Ticks.NEVER;

import io.millrace.api.Ending;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.RowQueue;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;

/**
 * Emits an empty row whenever a time window stirs: a row enters or leaves, or it holds rows at a
 * boundary. It follows the arrival times alone, so that filters can move below the window itself.
 * With a slide its state is O(1); without, one time for each instant in the window.
 */
public abstract class RangeWatch extends TimedOperator {
  private final boolean firstOnly;
  private final RowQueue expiries = new RowQueue(Shape.EMPTY, memory);

  /** When the newest row leaves. */
  private long lastLeave = Ticks.DAWN;

  /** A row up to this time stirs the window only when it is due to stir anyway. */
  private long covered = Ticks.DAWN;

  protected RangeWatch(Stage stage, Lifetime lifetime, boolean firstOnly) {
    super(stage, lifetime);
    this.firstOnly = firstOnly;
  }

  public final void arrive() {
    long now = stage.now;
    if (now > covered) {
      note(now);
    }
  }

  private void note(long now) {
    lastLeave = lifetime.leave(now);
    wake(lifetime.enter(now));
    if (firstOnly || (lastLeave == NEVER && lifetime.slides())) {
      covered = NEVER;
    } else if (lifetime.slides()) {
      covered = Ticks.minus(lastLeave, lifetime.range());
    } else {
      covered = now;
      expiries.add(lastLeave);
    }
  }

  @Override
  protected final long close(long now) {
    emit(expiries.rows, 0, 1);
    if (lifetime.slides()) {
      return firstOnly || now >= lastLeave ? NEVER : Ticks.plus(now, lifetime.slide());
    }
    while (!expiries.isEmpty() && expiries.time(0) == now) { // several shards may have saved one
      expiries.removeFirst();
    }
    return expiries.isEmpty() ? NEVER : expiries.time(0);
  }

  /** Rows that never leave would keep a drain going for ever. */
  @Override
  protected final void end(long last, Ending ending) {
    super.end(last, lastLeave == NEVER ? Ending.AT_LAST_ROW : ending);
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    out.writeGreatest(lastLeave);
    out.writeGreatest(covered);
    expiries.save(out);
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    lastLeave = in.readLong();
    covered = in.readLong();
    expiries.restore(in);
  }
}
