package io.millrace.runtime.operator;

import io.millrace.runtime.operator.Aggregation.Grouping;
import io.millrace.runtime.operator.Aggregation.Shapes;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.state.TwoStacks;
import io.millrace.runtime.value.Ticks;

/**
 * Aggregates a queue of rows for each group: O(1) amortised. Either a window says when the oldest
 * row leaves, or the queue has a limit and is itself a ROWS window.
 */
public abstract class QueueAggregation extends StackedAggregation {
  /** The caller adds an arriving row to the accumulators at slot 0, then calls {@link #push}. */
  public final Rows partials;

  protected QueueAggregation(Stage stage, Shapes shapes, Grouping grouping, int limit) {
    super(stage, shapes, grouping, limit);
    partials = new Rows(shapes.partial(), 1);
  }

  public final void push(int group) {
    TwoStacks queue = stacks(group);
    if (queue.size() == limit) {
      queue.pop(this);
    }
    queue.push(this, partials, 0);
    reset(partials, 0);
    touch(group);
    wake(stage.now);
  }

  public final long size(int group) {
    return stacks(group).size();
  }

  public final void pop(int group) {
    stacks(group).pop(this);
    touch(group);
    wake(stage.now);
  }

  @Override
  protected final long close(long now) {
    publish();
    return Ticks.NEVER;
  }
}
