package io.millrace.runtime.operator;

import static io.millrace.runtime.state.Slots.NONE;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.RankTree;
import io.millrace.runtime.state.Slots;
import io.millrace.runtime.value.Ticks;
import java.util.function.IntBinaryOperator;

/**
 * Spares a top-K over windows the rows that cannot win: those that are behind K earlier rows of the
 * same span of time, and so of the same windows. O(log K) a row. Of n rows in random order, about K
 * ln(n / K) pass. Passing too many does no harm, so a snapshot has nothing of it.
 */
public abstract class Shortlist extends Operator {
  public final KeyTable partitions;

  /** The columns of the ORDER BY. */
  public final Rows rows;

  private final Slots slots = new Slots(memory);
  private final RankTree best;
  private final long limit;
  private final Schedule schedule;
  private final IntBinaryOperator peersLast;
  private long spanEnd = Ticks.DAWN;

  /** A span is a slice of the schedule. */
  protected Shortlist(Stage stage, Shape key, Shape shape, long limit, Schedule schedule) {
    super(stage);
    this.limit = limit;
    this.schedule = schedule;
    partitions = new KeyTable(key, memory);
    rows = slots.rows(shape);
    best = new RankTree(partitions.slots(), slots);
    peersLast = (left, right) -> compare(rows, left, right) < 0 ? -1 : 1;
  }

  /** Generated: the ORDER BY. */
  protected abstract int compare(Rows rows, int left, int right);

  /** Returns a slot for the caller to fill. Only after this may it look up the partition. */
  public final int add() {
    if (stage.now > spanEnd) {
      clear();
      spanEnd = schedule.sliceEnd(stage.now);
    }
    return slots.allocate();
  }

  /** Whether the row may be among the first of its partition. */
  public final boolean admits(int partition, int slot) {
    int last = best.first.total(partition) < limit ? NONE : best.lastNode(partition);
    if (last != NONE) {
      int order = compare(rows, slot, last);
      if (order >= 0) {
        free(slot);
        return order == 0;
      }
      remove(partition, last);
    }
    best.first.add(best.intern(partition, slot, peersLast), 1);
    return true;
  }

  private void clear() {
    for (int partition = 0; partition < partitions.slots().limit(); partition++) {
      while (best.root(partition) != NONE) {
        remove(partition, best.lastNode(partition));
      }
    }
    partitions.clear();
  }

  private void remove(int partition, int slot) {
    best.remove(partition, slot);
    free(slot);
  }

  private void free(int slot) {
    rows.release(slot);
    slots.free(slot);
  }

  @Override
  protected final void saveState(StateOutput out) {}

  @Override
  protected final void restoreState(StateInput in) {}
}
