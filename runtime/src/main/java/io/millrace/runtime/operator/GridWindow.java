package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.IntList;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * TUMBLE and HOP for any query: gives each row once for each of its windows, and stores it once.
 * Rows may come out of order, unless it is to emit only final windows.
 */
public abstract class GridWindow extends ReportingWindow {
  /** The rows that are in the same windows, from the first to the last. */
  private record Slice(long first, long last, IntList rows) {}

  public final Rows rows;
  private final Grid grid;
  private final Emit emit;
  private final RepeatedRows stored;

  /** By their last tick. */
  private final TreeMap<Long, Slice> slices = new TreeMap<>();

  /** The windows before these have shown their rows, and are done with. */
  private long shown;

  private long done = Long.MIN_VALUE;

  /** A slice that holds at least this span of time, which saves looking it up. */
  private @Nullable Slice recent;

  private long recentFrom;
  private long recentTo;

  /** Nothing is to be shown until the greatest time reaches this. */
  private long quietUntil = Ticks.DAWN + 1;

  protected GridWindow(Stage stage, Grid grid, Emit emit, Shape shape) {
    super(stage);
    this.grid = grid;
    this.emit = emit;
    stored = new RepeatedRows(this, shape);
    rows = stored.rows;
    shown = emit == Emit.EARLY ? grid.first(Ticks.NEVER) : Long.MIN_VALUE;
  }

  /** Returns the slot of an arriving row. The caller fills it, then calls {@link #added}. */
  public final int add() {
    return stored.slots.allocate();
  }

  public final void added(int slot, long time) {
    Slice slice = recent != null && time >= recentFrom && time <= recentTo ? recent : sliceOf(time);
    if (slice == null) {
      stored.free(slot);
      return;
    }
    slice.rows.add(slot);
    for (long window = slice.first;
        window <= slice.last && window < shown;
        window = grid.next(window)) {
      select(window);
      stored.emit(slot, 1);
    }
  }

  /** Null in a gap between windows. */
  private @Nullable Slice sliceOf(long time) {
    long first = grid.first(time);
    long last = grid.last(time);
    if (first > last) {
      return null;
    }
    recentFrom = Math.max(grid.start(last), grid.end(first - 1));
    recentTo = grid.sliceEnd(time);
    recent = slices.computeIfAbsent(recentTo, _ -> new Slice(first, last, new IntList()));
    wake(grid.boundary(first));
    return recent;
  }

  private void select(long window) {
    start = grid.start(window);
    end = grid.end(window);
  }

  @Override
  protected final void hurry() {
    if (emit == Emit.ON_TIME && horizon(emit) >= quietUntil) {
      showBefore(grid.first(horizon(emit)));
      quietUntil = grid.end(shown);
    }
  }

  private void showBefore(long limit) {
    sweep(shown, limit, 1);
    shown = Math.max(shown, limit);
  }

  @Override
  protected final long close(long now) {
    showBefore(grid.first(now + 1));
    long limit = emit == Emit.FINAL ? shown : grid.first(now);
    if (emit != Emit.FINAL) {
      sweep(done, limit, -1);
    }
    done = limit;
    while (!slices.isEmpty() && slices.firstEntry().getValue().last < done) {
      IntList left = slices.pollFirstEntry().getValue().rows;
      IntStream.range(0, left.size()).forEach(i -> stored.free(left.get(i)));
    }
    return slices.isEmpty() ? Ticks.NEVER : Math.max(now + 1, grid.boundary(nextWithRows(done)));
  }

  private void sweep(long from, long limit, int sign) {
    for (long window = nextWithRows(from);
        window < limit;
        window = nextWithRows(grid.next(window))) {
      select(window);
      for (Slice slice : slices.subMap(start, end).values()) {
        for (int i = 0; i < slice.rows.size(); i++) {
          stored.emit(slice.rows.get(i), sign);
        }
      }
    }
  }

  private long nextWithRows(long from) {
    if (slices.isEmpty() || from > slices.lastEntry().getValue().last) {
      return Long.MAX_VALUE;
    }
    long window = Math.max(from, slices.firstEntry().getValue().first);
    return Math.max(window, slices.ceilingEntry(grid.start(window)).getValue().first);
  }

  @Override
  public final long deadlinesLeft() {
    return slices.size();
  }

  @Override
  protected final String describeDeadline() {
    return ending(grid.end(nextWithRows(done)));
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    out.writeGreatest(shown);
    out.writeGreatest(done);
    List<Map.Entry<Long, Slice>> all = List.copyOf(slices.entrySet());
    out.writeEach(
        all.size(),
        index -> {
          IntList held = all.get(index).getValue().rows;
          out.writeLong(all.get(index).getKey());
          out.writeEach(held.size(), i -> stored.write(out, held.get(i)));
        });
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    shown = in.readLong();
    done = in.readLong();
    for (int left = in.readInt(); left > 0; left--) {
      long time = in.readLong();
      IntList held =
          slices.computeIfAbsent(
                  time, _ -> new Slice(grid.first(time), grid.last(time), new IntList()))
              .rows;
      for (int count = in.readInt(); count > 0; count--) {
        held.add(stored.slots.allocate());
        stored.read(in, held.get(held.size() - 1));
      }
    }
  }
}
