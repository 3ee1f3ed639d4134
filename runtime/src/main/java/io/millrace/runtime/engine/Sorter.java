package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.IntList;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.state.RowQueue;
import io.millrace.runtime.state.SlotHeap;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts a whole input in order of time, then of arrival. Rows past its budget of memory go to disk
 * as sorted runs, which are merged: O(n log n), and O(n) on an input that is in order.
 */
final class Sorter implements Closeable {
  private final Shape shape;
  private final long budget;
  private final List<Spilled> spilled = new ArrayList<>();
  private final SlotHeap heads = new SlotHeap();

  private RowQueue held;
  private long bytes;
  private boolean inOrder = true;

  /** The places in {@link #held} by time, once it is out of order. */
  private final IntList order = new IntList();

  private int next;

  private @Nullable SpillFile file;

  /** The runs that are being merged. */
  private final List<Cursor> cursors = new ArrayList<>();

  /** A run on disk. */
  private record Spilled(long offset, int size) {}

  /** A run's next row, and those after it. */
  private static final class Cursor {
    final DataInputStream in;
    final Rows row;
    int left;

    Cursor(DataInputStream in, Shape shape, int size) {
      this.in = in;
      row = new Rows(shape, 1);
      left = size;
    }
  }

  Sorter(Shape shape, long budget) {
    this.shape = shape;
    this.budget = budget;
    held = newQueue();
  }

  private RowQueue newQueue() {
    return new RowQueue(shape, new Memory(Long.MAX_VALUE));
  }

  void add(long time, Rows rows, int slot) {
    inOrder &= held.isEmpty() || held.time(held.size() - 1) <= time;
    held.add(time, rows, slot);
  }

  /** Told after each batch of rows. */
  void added(Batch batch) throws IOException {
    bytes += batch.size * (shape.estimatedBytes() + Long.BYTES) + batch.extraBytes;
    try {
      if (bytes > budget) {
        spill();
      }
    } catch (IOException e) {
      throw new IOException(
          "cannot sort rows in %s (%s); choose another folder with -Djava.io.tmpdir"
              .formatted(
                  System.getProperty("java.io.tmpdir"),
                  e instanceof FileSystemException
                      ? "it is missing or not writable"
                      : e.getMessage()),
          e);
    }
  }

  private void sortHeld() {
    for (int i = 0; i < held.size() && !inOrder; i++) {
      order.add(i);
    }
    order.sort((left, right) -> Long.compare(held.time(left), held.time(right)));
  }

  private int place(int index) {
    return inOrder ? index : order.get(index);
  }

  private void spill() throws IOException {
    sortHeld();
    file = file == null ? new SpillFile() : file;
    spilled.add(new Spilled(file.size(), held.size()));
    DataOutputStream out = file.out;
    for (int i = 0; i < held.size(); i++) {
      out.writeLong(held.time(place(i)));
      held.rows.write(out, held.slot(place(i)));
    }
    out.flush();

    held = newQueue();
    order.clear();
    inOrder = true;
    bytes = 0;
  }

  /** Ends the adding. */
  void sort() throws IOException {
    sortHeld();
    for (Spilled run : spilled) {
      int bufferSize = (int) Math.max(1 << 10, Math.min(1 << 16, budget / 2 / spilled.size()));
      cursors.add(new Cursor(requireNonNull(file).from(run.offset, bufferSize), shape, run.size));
      readHead(cursors.size() - 1);
    }
  }

  private void readHead(int index) throws IOException {
    Cursor run = cursors.get(index);
    if (run.left-- > 0) {
      heads.add(run.in.readLong(), index, index);
      run.row.read(run.in, 0);
    }
  }

  /** Gives out up to so many rows; false once none is left. The rows in memory came last. */
  boolean release(int count, Reorder.Target target) throws IOException {
    for (int i = 0; i < count; i++) {
      boolean holds = next < held.size();
      if (!heads.isEmpty() && (!holds || heads.firstTime() <= held.time(place(next)))) {
        long time = heads.firstTime();
        int run = heads.removeFirst();
        target.accept(time, cursors.get(run).row, 0);
        readHead(run);
      } else if (holds) {
        int place = place(next++);
        target.accept(held.time(place), held.rows, held.slot(place));
      } else {
        return false;
      }
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
