package io.millrace.runtime.operator;

import static io.millrace.runtime.value.Ticks.NEVER;

import io.millrace.api.Ending;
import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.operator.Aggregation.Grouping;
import io.millrace.runtime.operator.Aggregation.Shapes;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.IntList;
import io.millrace.runtime.state.Ints;
import io.millrace.runtime.state.RowQueue;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.util.stream.IntStream;

/**
 * Aggregates {@code [RANGE r SLIDE s]} without keeping rows. A slice is a span of time whose rows
 * enter and leave together: one or two a slide, or one an instant with no slide. A row is added to
 * its group's accumulators for the open slice, which join the group's two stacks when it ends. That
 * is O(1) a row, and O(1) amortised a group and slice, whatever r and s are.
 *
 * <p>A slice is pushed before its boundary comes, which is safe since groups are evaluated only at
 * boundaries.
 */
public abstract class SliceAggregation extends StackedAggregation implements Summary {
  /** Each group's accumulators for the open slice, at the group's slot. */
  public final Rows partials;

  private final Schedule schedule;
  private final Ints isOpen = groups.slots().ints();
  private final IntList open = new IntList();

  /** For each slice in the stacks, oldest first: when it leaves, and its group as the one word. */
  private final RowQueue expiries = new RowQueue(new Shape(1, 0), memory);

  private long sliceEnd = NEVER;

  protected SliceAggregation(Stage stage, Shapes shapes, Grouping grouping, Schedule schedule) {
    super(stage, shapes, grouping, Integer.MAX_VALUE);
    this.schedule = schedule;
    partials = groups.slots().rows(shapes.partial());
  }

  /** Whether a row that arrives now will ever be in the window. Others are not passed in. */
  public final boolean admits() {
    return schedule.admits(stage.now);
  }

  /** Notes an arriving row. The caller adds it to the group's accumulators. */
  public final void arrive(int group) {
    if (isOpen.get(group) == 0) {
      if (open.isEmpty()) {
        sliceEnd = schedule.sliceEnd(stage.now);
        wake(sliceEnd);
      }
      markOpen(group);
    }
  }

  /** Takes a group's accumulators for the whole of the slice that ends now, and resets them. */
  final void take(Rows keys, Rows from, int slot) {
    int group = groups.intern(keys, slot);
    arrive(group);
    assign(partials, group, from, slot);
    reset(from, slot);
  }

  @Override
  public final boolean isLevelWith(Summary summary) {
    SliceAggregation other = (SliceAggregation) summary;
    return sliceEnd == other.sliceEnd
        && open.size() == other.open.size()
        && IntStream.range(0, open.size())
            .allMatch(i ->
                groups.keys.equal(open.get(i), other.groups.keys, other.open.get(i))
                    && partials.equal(open.get(i), other.partials, other.open.get(i)));
  }

  @Override
  public final void copySlices(Summary summary, long first, long last) {
    SliceAggregation other = (SliceAggregation) summary;
    if (other.sliceEnd < first || other.sliceEnd > last) {
      return;
    }
    sliceEnd = other.sliceEnd;
    wake(sliceEnd);
    for (int i = 0; i < other.open.size(); i++) {
      int group = groups.intern(other.groups.keys, other.open.get(i));
      if (isOpen.get(group) == 0) {
        markOpen(group);
      }
      partials.copy(group, other.partials, other.open.get(i));
    }
  }

  /** Takes what a {@link PartialAggregation} gives for the open slice. */
  public final void absorb(String packed) {
    if (admits()) {
      int group = groups.internProbe();
      arrive(group);
      merge(partials, group, PartialAggregation.unpack(packed, this).accumulators(), 0);
    }
  }

  private void markOpen(int group) {
    isOpen.set(group, 1);
    open.add(group);
  }

  @Override
  protected final long close(long now) {
    while (!expiries.isEmpty() && expiries.time(0) == now) {
      int group = (int) expiries.rows.words[expiries.slot(0)];
      expiries.removeFirst();
      stacks(group).pop(this);
      touch(group);
    }
    if (now == sliceEnd) {
      sealSlice();
    }
    if (now == Ticks.DAWN || now == schedule.enter(now)) {
      atBoundary(now);
    }
    if (hasTouchedGroups()) {
      return schedule.enter(now + 1);
    }
    return expiries.isEmpty() ? NEVER : expiries.time(0);
  }

  protected void atBoundary(long now) {
    publish();
  }

  private void sealSlice() {
    long leave = schedule.leave(sliceEnd);
    for (int i = 0; i < open.size(); i++) {
      int group = open.get(i);
      stacks(group).push(this, partials, group);
      reset(partials, group);
      isOpen.set(group, 0);
      expireAt(leave, group);
      touch(group);
    }
    open.clear();
    sliceEnd = NEVER;
  }

  private void expireAt(long time, int group) {
    int slot = expiries.add(time);
    expiries.rows.words[slot] = group;
  }

  @Override
  protected final void end(long last, Ending ending) {
    if (schedule instanceof Lifetime lifetime && lifetime.stops()) {
      stopAt(last, lifetime.slide(), ending);
    }
  }

  @Override
  public final long deadlinesLeft() {
    return expiries.size() + (long) open.size();
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    super.saveState(out);
    out.writeEach(
        expiries.size(),
        expiries::time,
        i -> {
          groups.writeKey(out, (int) expiries.rows.words[expiries.slot(i)]);
          out.writeLong(expiries.time(i));
        });
    out.writeLeast(sliceEnd);
    out.writeEach(
        open.size(),
        i -> {
          groups.writeKey(out, open.get(i));
          out.writeRow(Role.TOTALS, partials, open.get(i));
        });
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    super.restoreState(in);
    for (int left = in.readInt(); left > 0; left--) {
      int group = groups.readKey(in);
      expireAt(in.readLong(), group);
    }
    sliceEnd = in.readLong();
    for (int left = in.readInt(); left > 0; left--) {
      int group = groups.readKey(in);
      markOpen(group);
      in.readRow(Role.TOTALS, partials, group);
    }
  }
}
