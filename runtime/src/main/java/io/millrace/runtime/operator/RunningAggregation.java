package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.function.Sized;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.state.Longs;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;

/**
 * Aggregates any relation, with one set of accumulators a group. Where rows can leave, the compiler
 * picks accumulators that subtract exactly: O(log n) a row at worst.
 */
public abstract class RunningAggregation extends Aggregation {
  /** Each group's accumulators, at the group's slot. */
  public final Rows partials;

  private final int refs;
  private final Longs sizes = groups.slots().longs();

  private final long every;

  /** The boundary that was last worked out. */
  private long due = Ticks.DAWN;

  /** Its rows need to be right only at multiples of {@code every} ticks. */
  protected RunningAggregation(Stage stage, Shapes shapes, Grouping grouping, long every) {
    super(stage, shapes, grouping);
    this.every = every;
    refs = shapes.partial().refs();
    partials = groups.slots().rows(shapes.partial());
  }

  /** Counts a row in or out. The caller updates the group's accumulators. */
  public final void change(int group, int sign) {
    boolean isEmptied = sizes.add(group, sign) == 0;
    touch(group);
    wakeAfterChange(isEmptied);
  }

  /** A group that has emptied does not wait, so that passing keys cannot pile up. */
  void wakeAfterChange(boolean isEmptied) {
    wake(every == 1 || isEmptied ? stage.now : boundary());
  }

  private long boundary() {
    if (stage.now > due) {
      due = Ticks.roundUp(stage.now, every);
    }
    return due;
  }

  @Override
  protected long close(long now) {
    publish();
    return Ticks.NEVER;
  }

  @Override
  protected final boolean evaluateTotal(int group) {
    return evaluate(group, partials, group);
  }

  @Override
  protected final boolean isEmpty(int group) {
    return sizes.get(group) == 0;
  }

  @Override
  protected final void forget(int group) {
    memory.charge(-bytesOfObjects(group));
    partials.clear(group);
  }

  /** Generated code charges for these as they grow. */
  private long bytesOfObjects(int group) {
    long bytes = 0;
    for (int i = 0; i < refs; i++) {
      bytes +=
          partials.refs[group * refs + i] instanceof Sized object ? object.estimatedBytes() : 0;
    }
    return bytes;
  }

  @Override
  protected final void saveGroup(StateOutput out, int group) throws IOException {
    out.writeLong(sizes.get(group));
    out.writeRow(Role.TOTALS, partials, group);
  }

  @Override
  protected final void restoreGroup(StateInput in, int group) throws IOException {
    sizes.set(group, in.readLong());
    in.readRow(Role.TOTALS, partials, group);
    memory.charge(bytesOfObjects(group));
  }
}
