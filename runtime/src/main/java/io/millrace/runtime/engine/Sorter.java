package io.millrace.runtime.engine;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.IntList;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.state.RowQueue;
import io.millrace.runtime.state.SlotHeap;
import io.millrace.runtime.state.SortedRuns;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Puts a whole input in order of time, then of arrival. Rows that are out of order are sorted a
 * cacheful at a time into runs, which are merged: O(n log n), and O(n) on an input that is in
 * order, which makes one run.
 */
final class Sorter implements Closeable {
  private static final long CACHEFUL = 4 << 20;

  /** After each so many runs they get twice as long, so that the merge stays narrow. */
  private static final int RUNS_OF_A_SIZE = 256;

  private final Shape shape;
  private final long budget;
  private final SortedRuns runs;

  /** The rows since one that was out of order. */
  private final RowQueue held;

  private long heldBytes;
  private final IntList order = new IntList();

  private final List<SortedRuns.Cursor> cursors = new ArrayList<>();
  private final SlotHeap heads = new SlotHeap();

  /** Half of the budget is for runs, a quarter for sorting them, and a quarter for the merge. */
  Sorter(Shape shape, long budget) {
    this.shape = shape;
    this.budget = budget;
    runs = new SortedRuns(shape, budget / 2);
    held = new RowQueue(shape, new Memory(Long.MAX_VALUE));
  }

  void add(long time, Rows rows, int slot) throws IOException {
    if (held.isEmpty() && runs.goesOnWith(time)) {
      runs.add(time, rows, slot);
    } else {
      held.add(time, rows, slot);
    }
  }

  /** Told after each batch of rows. */
  void added(Batch batch) throws IOException {
    if (!held.isEmpty()) {
      heldBytes += batch.size * (shape.estimatedBytes() + Long.BYTES) + batch.extraBytes;
    }
    int doublings = Math.min(runs.count() / RUNS_OF_A_SIZE, Integer.SIZE);
    if (heldBytes > Math.min(budget / 4, CACHEFUL << doublings)) {
      storeHeld();
    }
  }

  private void storeHeld() throws IOException {
    for (int i = 0; i < held.size(); i++) {
      order.add(i);
    }
    order.sort((left, right) -> Long.compare(held.time(left), held.time(right)));
    for (int i = 0; i < order.size(); i++) {
      runs.add(held.time(order.get(i)), held.rows, held.slot(order.get(i)));
    }
    while (!held.isEmpty()) {
      held.removeFirst();
    }
    order.clear();
    heldBytes = 0;
  }

  /** Ends the adding. */
  void sort() throws IOException {
    storeHeld();
    for (int run = 0; run < runs.count(); run++) {
      int bufferSize = (int) Math.max(1 << 10, Math.min(1 << 14, budget / 4 / runs.count()));
      SortedRuns.Cursor cursor = runs.open(run, bufferSize);
      cursors.add(cursor);
      cursor.advance();
      heads.add(cursor.time, run, run);
    }
  }

  /** Gives out up to so many rows; false once none is left. */
  boolean release(int count, Reorder.Target target) throws IOException {
    for (int left = count; left > 0 && !heads.isEmpty(); ) {
      int run = heads.removeFirst();
      SortedRuns.Cursor cursor = cursors.get(run);
      boolean hasMore;
      do {
        target.accept(cursor.time, cursor.row, 0);
        hasMore = cursor.advance();
      } while (--left > 0 && hasMore && (heads.isEmpty() || cursor.time < heads.firstTime()));
      if (hasMore) {
        heads.add(cursor.time, run, run);
      }
    }
    return !heads.isEmpty();
  }

  @Override
  public void close() throws IOException {
    runs.close();
  }
}
