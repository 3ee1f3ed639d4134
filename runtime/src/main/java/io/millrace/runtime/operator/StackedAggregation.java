package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.Partials;
import io.millrace.runtime.state.Refs;
import io.millrace.runtime.state.TwoStacks;
import java.io.IOException;

/** Aggregates groups whose rows leave in the order in which they came, with two stacks each. */
public abstract class StackedAggregation extends Aggregation implements Partials {
  /** The most entries of a group. */
  protected final int limit;

  private final Shape partial;
  private final Rows total;

  /** Empty stacks are small, and stay with their slot for the next key. */
  private final Refs<TwoStacks> stacks = groups.slots().refs();

  protected StackedAggregation(Stage stage, Shapes shapes, Grouping grouping, int limit) {
    super(stage, shapes, grouping);
    this.limit = limit;
    partial = shapes.partial();
    total = new Rows(partial, 1);
  }

  protected final TwoStacks stacks(int group) {
    TwoStacks found = stacks.get(group);
    if (found == null) {
      found = new TwoStacks(partial, limit, memory);
      stacks.set(group, found);
    }
    return found;
  }

  @Override
  protected final boolean evaluateTotal(int group) {
    stacks(group).total(this, total);
    return evaluate(group, total, 0);
  }

  @Override
  protected final boolean isEmpty(int group) {
    return stacks(group).size() == 0;
  }

  @Override
  protected final void saveGroup(StateOutput out, int group) throws IOException {
    TwoStacks found = stacks.get(group);
    if (found == null) {
      out.writeInt(0);
    } else {
      found.save(out);
    }
  }

  @Override
  protected final void restoreGroup(StateInput in, int group) throws IOException {
    int count = in.readInt();
    if (count > 0) {
      stacks(group).restore(in, count);
    }
  }
}
