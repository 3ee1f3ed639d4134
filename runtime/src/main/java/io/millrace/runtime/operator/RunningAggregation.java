package io.millrace.runtime.operator;

import io.millrace.runtime.function.Sized;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.state.Longs;
import io.millrace.runtime.value.Ticks;
import java.io.DataInput;
import java.io.DataOutput;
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

  protected RunningAggregation(Stage stage, Shapes shapes, Grouping grouping) {
    super(stage, shapes, grouping);
    refs = shapes.partial().refs();
    partials = groups.slots().rows(shapes.partial());
  }

  /** Counts a row in or out. The caller updates the group's accumulators. */
  public final void change(int group, int sign) {
    sizes.add(group, sign);
    touch(group);
    wake(stage.now);
  }

  @Override
  protected final long close(long now) {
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
  protected final void saveGroup(DataOutput out, int group) throws IOException {
    out.writeLong(sizes.get(group));
    partials.write(out, group);
  }

  @Override
  protected final void restoreGroup(DataInput in, int group) throws IOException {
    sizes.set(group, in.readLong());
    partials.read(in, group);
    memory.charge(bytesOfObjects(group));
  }
}
