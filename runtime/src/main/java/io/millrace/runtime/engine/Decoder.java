package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.Binary;
import io.millrace.runtime.value.Nested;
import io.millrace.runtime.value.ValueException;
import io.millrace.spi.Collector;
import io.millrace.spi.Source;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a source on a thread of its own, a few batches ahead of the queries. */
final class Decoder implements Collector {
  private static final int BATCHES_AHEAD = 8;

  private final Channel channel;
  private final Cell[] cells;
  private final Channel.@Nullable Inspection inspection;

  /** The NOT NULL columns, and for each column the number of the row that last set it. */
  private final int[] required;

  private final long[] setIn;
  private final Rows blank;
  private final BlockingQueue<Batch> ready = new ArrayBlockingQueue<>(BATCHES_AHEAD);

  /** Batches that were taken. Unlike new ones, they are still in a cache. */
  private final Queue<Batch> spare = new ConcurrentLinkedQueue<>();

  private final Thread thread;

  private final Map<String, Integer> parts = new HashMap<>();

  private Batch batch;
  private int part;
  private long row;
  private @Nullable String misfit;
  private long handedOver;
  private volatile @Nullable Throwable fault;

  /** While the source waits for data, the number of batches that hold all it has had; else -1. */
  private volatile long caughtUpAt = -1;

  Decoder(Channel channel, Source source) {
    this.channel = channel;
    cells = channel.cells().toArray(Cell[]::new);
    inspection = channel.newInspection();
    required =
        IntStream.range(0, cells.length).filter(i -> !cells[i].column().nullable()).toArray();
    setIn = new long[cells.length];
    blank = channel.intake.newRow();
    Stream.of(cells).filter(c -> c.column().nullable()).forEach(c -> c.set(blank, 0, null));
    batch = new Batch(channel.intake.shape());
    beginRow();
    thread = Metronome.daemon("reader", () -> read(source));
    thread.start();
  }

  /** The next batch, or null if none comes in time. What the source threw follows its last rows. */
  @Nullable Batch poll(long millis) throws InterruptedException {
    return ready.poll(millis, TimeUnit.MILLISECONDS);
  }

  /** Takes back a batch whose rows are no longer needed. */
  void recycle(Batch taken) {
    taken.clear();
    spare.add(taken);
  }

  /** Whether the source waits for data, and so many batches are all that it has had. */
  boolean isCaughtUp(long batchesTaken) {
    return caughtUpAt == batchesTaken;
  }

  /** Throws what the source threw. */
  void checkComplete() throws IOException {
    Throwable thrown = fault;
    if (thrown instanceof IOException checked) {
      throw checked;
    } else if (thrown instanceof RuntimeException unchecked) {
      throw unchecked;
    } else if (thrown instanceof Error error) {
      throw error;
    }
  }

  void cancel() {
    thread.interrupt();
  }

  private void read(Source source) {
    try {
      source.read(this);
    } catch (CancellationException e) {
      return;
    } catch (IOException | RuntimeException | Error e) {
      fault = e;
    }
    batch.isLast = true;
    put();
  }

  private boolean put() {
    try {
      ready.put(batch);
      return true;
    } catch (InterruptedException e) {
      return false;
    }
  }

  private void handOver() {
    Batch next = spare.poll();
    next = next != null ? next : new Batch(channel.intake.shape());
    if (batch.size < batch.capacity) {
      next.rows.copy(0, batch.rows, batch.size);
    }
    if (!put()) {
      throw new CancellationException();
    }
    batch = next;
    handedOver++;
  }

  private void beginRow() {
    if (caughtUpAt >= 0) {
      caughtUpAt = -1;
    }
    if (batch.isFull()) {
      handOver();
    }
    row++;
    misfit = null;
    batch.rows.copy(batch.size, blank, 0);
  }

  private Cell set(int column) {
    setIn[column] = row;
    return cells[column];
  }

  @Override
  public void setBoolean(int column, boolean value) {
    setLong(column, value ? 1 : 0);
  }

  @Override
  public void setLong(int column, long value) {
    set(column).setWord(batch.rows, batch.size, value);
  }

  @Override
  public void setDouble(int column, double value) {
    setLong(column, Double.doubleToRawLongBits(value));
  }

  @Override
  public void setString(int column, String value) {
    set(column).setRef(batch.rows, batch.size, value);
    batch.extraBytes += value.length();
  }

  @Override
  public void setBytes(int column, byte[] value) {
    setString(column, Binary.of(value));
  }

  @Override
  public void setValue(int column, Object value) {
    try {
      set(column).setJava(batch.rows, batch.size, value);
      batch.extraBytes += Nested.estimatedBytes(value);
    } catch (ValueException e) {
      misfit = misfit == null ? e.getMessage() : misfit;
    }
  }

  @Override
  public void accept(long position) {
    try {
      checkRow();
    } catch (ValueException e) {
      List<Cell> present =
          IntStream.range(0, cells.length)
              .filter(i -> setIn[i] == row)
              .mapToObj(i -> cells[i])
              .toList();
      reject(position, e.getMessage(), ResultRow.describe(present, batch.rows, batch.size));
      return;
    }
    channel.setPosition(batch.rows, batch.size++, Parts.position(part, position));
    beginRow();
  }

  private void checkRow() {
    if (misfit != null) {
      throw new ValueException(misfit);
    }
    for (int column : required) {
      if (setIn[column] != row) {
        throw Cell.missing(cells[column].column());
      }
    }
    if (inspection != null) {
      inspection.apply(batch.rows, batch.size);
    }
  }

  @Override
  public void reject(long position, String detail, String raw) {
    batch.notices.add(new Batch.Notice(batch.size, Parts.position(part, position), detail, raw));
    batch.extraBytes += raw.length();
    beginRow();
  }

  @Override
  public void part(String name) {
    if (parts.putIfAbsent(name, parts.size() + 1) == null) {
      batch.newParts.add(name);
    }
    part = requireNonNull(parts.get(name));
  }

  @Override
  public void warn(String message) {
    batch.notices.add(new Batch.Notice(batch.size, Parts.position(part, 0), message, null));
  }

  @Override
  public void idle() {
    if (batch.size > 0 || !batch.notices.isEmpty()) {
      handOver();
    }
    caughtUpAt = handedOver;
  }
}
