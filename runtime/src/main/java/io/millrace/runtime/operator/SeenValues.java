package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.KeyTable;
import java.io.IOException;

/**
 * The values of DISTINCT aggregates in each group. Aggregates that differ only in their FILTER
 * share one lookup, and have a count each: O(1) a row.
 */
public class SeenValues extends Operator {
  /** A group's key and a value. */
  public final KeyTable values;

  private final Rows counts;
  private final int filters;

  protected SeenValues(Stage stage, Shape shape, int filters) {
    super(stage);
    this.filters = filters;
    values = new KeyTable(shape, memory);
    counts = values.slots().rows(new Shape(filters, 0));
  }

  /** Returns whether the row is the first to bring the value through the filter, or the last. */
  public final boolean count(int value, int filter, int sign) {
    long after = counts.words[value * filters + filter] += sign;
    return after == Math.max(0, sign);
  }

  /** Follows the counts of a row that has left. */
  public final void forgetIfUnused(int value) {
    for (int filter = 0; filter < filters; filter++) {
      if (counts.words[value * filters + filter] != 0) {
        return;
      }
    }
    values.remove(value);
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    values.save(
        out,
        value -> {
          for (int filter = 0; filter < filters; filter++) {
            out.writeLong(counts.words[value * filters + filter]);
          }
        });
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    values.restore(
        in,
        value -> {
          for (int filter = 0; filter < filters; filter++) {
            counts.words[value * filters + filter] = in.readLong();
          }
        });
  }
}
