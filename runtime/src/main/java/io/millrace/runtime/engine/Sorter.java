package io.millrace.runtime.engine;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.IntList;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.state.RowQueue;
import io.millrace.runtime.state.SlotHeap;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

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

  /** A run on disk, and its next row. */
  private static final class Spilled {
    final FileChannel file;
    final DataInputStream in;
    final Rows row;
    int left;

    Spilled(Shape shape, int size) throws IOException {
      file =
          FileChannel.open(
              Files.createTempFile("millrace-sort", null),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
      in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file), 1 << 16));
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
    if (bytes > budget) {
      spill();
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
    Spilled run = new Spilled(shape, held.size());
    spilled.add(run);
    DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(run.file), 1 << 16));
    for (int i = 0; i < held.size(); i++) {
      out.writeLong(held.time(place(i)));
      held.rows.write(out, held.slot(place(i)));
    }
    out.flush();
    run.file.position(0);
    held = newQueue();
    order.clear();
    inOrder = true;
    bytes = 0;
  }

  /** Ends the adding. */
  void sort() throws IOException {
    sortHeld();
    for (int run = 0; run < spilled.size(); run++) {
      readHead(run);
    }
  }

  private void readHead(int index) throws IOException {
    Spilled run = spilled.get(index);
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
        target.accept(time, spilled.get(run).row, 0);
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
    for (Spilled run : spilled) {
      run.file.close();
    }
  }
}
