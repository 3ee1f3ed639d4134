package io.millrace.runtime.operator;

import static java.util.Objects.requireNonNull;

import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Spares a {@link GridAggregation} the ordering of its rows, where its aggregates need none. A row
 * is added to its group's accumulators in the slice of its own time, at O(log open slices). When
 * the watermark passes a slice, the aggregation takes its groups.
 */
public class Presummary extends Operator implements Summary {
  /** The groups of one span of time. */
  public static final class Slice {
    public final KeyTable groups;

    /** Each group's accumulators, at its slot. */
    public final Rows partials;

    /** The least time that is known to be in it, and the greatest that is. */
    private long from;

    long end;

    private Slice(Aggregation.Shapes shapes, Memory memory) {
      groups = new KeyTable(shapes.key(), memory);
      partials = groups.slots().rows(shapes.partial());
    }

    private boolean isLevelWith(Slice other) {
      int size = groups.slots().limit();
      return end == other.end
          && size == other.groups.slots().limit()
          && IntStream.range(0, size)
              .allMatch(group ->
                  groups.keys.equal(group, other.groups.keys, group)
                      && partials.equal(group, other.partials, group));
    }
  }

  private final Aggregation.Shapes shapes;
  private final Schedule schedule;

  /** By time. */
  private final List<Slice> open = new ArrayList<>();

  private final Deque<Slice> spares = new ArrayDeque<>();
  private @Nullable Slice newest;
  private @Nullable SliceAggregation target;

  protected Presummary(Stage stage, Aggregation.Shapes shapes, Schedule schedule) {
    super(stage);
    this.shapes = shapes;
    this.schedule = schedule;
  }

  public final void feed(SliceAggregation aggregation) {
    target = aggregation;
  }

  /** The slice of a time that is not before the watermark. */
  public final Slice at(long time) {
    Slice last = newest;
    return last != null && time >= last.from && time <= last.end ? last : search(time);
  }

  /** Takes what a {@link PartialAggregation} gives for any slice. */
  public final void absorb(String packed) {
    SliceAggregation whole = requireNonNull(target);
    PartialAggregation.Part part = PartialAggregation.unpack(packed, whole);
    Slice slice = at(part.sliceEnd());
    int group = slice.groups.internProbe();
    whole.merge(slice.partials, group, part.accumulators(), 0);
  }

  private Slice search(long time) {
    int low = 0;
    for (int high = open.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (open.get(middle).end < time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < open.size() && open.get(low).from <= time
        ? open.get(low)
        : extendOrOpen(low, time);
  }

  private Slice extendOrOpen(int index, long time) {
    long end = schedule.sliceEnd(time);
    if (index == open.size() || open.get(index).end != end) {
      open.add(index, spares.isEmpty() ? new Slice(shapes, memory) : spares.pop());
      newest = open.getLast();
      wake(end);
    }
    Slice slice = open.get(index);
    slice.from = time;
    slice.end = end;
    return slice;
  }

  @Override
  public final boolean isLevelWith(Summary summary) {
    List<Slice> others = ((Presummary) summary).open;
    return open.size() == others.size()
        && IntStream.range(0, open.size()).allMatch(i -> open.get(i).isLevelWith(others.get(i)));
  }

  @Override
  public final void copySlices(Summary summary, long first, long last) {
    for (Slice other : ((Presummary) summary).open) {
      if (other.end >= first && other.end <= last) {
        Slice slice = at(other.end);
        for (int group = 0; group < other.groups.slots().limit(); group++) {
          slice.partials.copy(slice.groups.intern(other.groups.keys, group), other.partials, group);
        }
      }
    }
  }

  @Override
  protected final long close(long now) {
    if (!open.isEmpty() && open.get(0).end <= now) {
      closeFirst();
    }
    return open.isEmpty() ? Ticks.NEVER : open.get(0).end;
  }

  private void closeFirst() {
    Slice slice = open.remove(0);
    for (int group = 0; group < slice.groups.slots().limit(); group++) {
      handOn(slice, group);
    }
    slice.groups.clear();
    spares.push(slice);
    if (open.isEmpty()) {
      newest = null;
    }
  }

  /** Hands on all the slices, as far as they have come. */
  final void closeAll() {
    while (!open.isEmpty()) {
      closeFirst();
    }
  }

  /** Leaves the group's accumulators reset. */
  void handOn(Slice slice, int group) {
    requireNonNull(target).take(slice.groups.keys, slice.partials, group);
  }

  @Override
  protected final String describeDeadline() {
    return ReportingWindow.ending(schedule.enter(deadline()) + 1);
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    out.writeEach(
        open.size(),
        index -> {
          Slice slice = open.get(index);
          out.writeLong(slice.end);
          slice.groups.save(out, group -> out.writeRow(Role.TOTALS, slice.partials, group));
        });
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      Slice slice = at(in.readLong());
      slice.groups.restore(in, group -> in.readRow(Role.TOTALS, slice.partials, group));
    }
  }
}
