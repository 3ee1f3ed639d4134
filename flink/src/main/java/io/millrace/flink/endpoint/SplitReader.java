package io.millrace.flink.endpoint;

import io.millrace.api.Rejection;
import io.millrace.flink.operator.Blueprint;
import io.millrace.flink.shuffle.Batch;
import io.millrace.runtime.engine.Packer;
import io.millrace.runtime.row.Rows;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.flink.connector.file.src.reader.BulkFormat;
import org.apache.flink.connector.file.src.util.IteratorResultIterator;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Lets Flink pull batches from a connector that pushes rows, by way of a thread. Its position is a
 * count of rows, so after a restart it reads again from the start, and leaves that many out.
 */
final class SplitReader implements BulkFormat.Reader<Batch> {
  /** Reads one split to its end. */
  interface Reading {
    void read(Packer into) throws IOException;
  }

  /** A batch, and the number of rows up to its end. */
  private record Step(@Nullable Batch batch, long position) {}

  private static final int BATCHES_AHEAD = 4;
  private static final int LIKELY_ROWS = 256;

  /** Flink cannot wake a reader that waits, so it gets an empty answer this often. */
  private static final long WAIT_MILLIS = 100;

  private final BlockingQueue<Step> ready = new ArrayBlockingQueue<>(BATCHES_AHEAD);
  private final FutureTask<?> task;

  SplitReader(Blueprint blueprint, String stream, long position, Reading reading) {
    task =
        new FutureTask<>(() -> {
          Pusher pusher = new Pusher(blueprint, stream, position);
          try {
            reading.read(pusher);
            pusher.idle();
          } finally {
            ready.offer(new Step(null, 0));
          }
          return position;
        });
    Thread thread = new Thread(task, "millrace-reader");
    thread.setDaemon(true);
    thread.start();
  }

  private final class Pusher extends Filler {
    private final long skipped;
    private long position;

    Pusher(Blueprint blueprint, String stream, long skipped) {
      super(blueprint, stream, LIKELY_ROWS);
      this.skipped = skipped;
    }

    @Override
    protected void packed(long time, Rows rows, long textBytes) {
      if (++position > skipped) {
        super.packed(time, rows, textBytes);
        pushIfFull();
      }
    }

    @Override
    protected void refused(Rejection rejection) {
      if (++position > skipped) {
        super.refused(rejection);
        pushIfFull();
      }
    }

    private void pushIfFull() {
      if (isFull()) {
        idle();
      }
    }

    @Override
    public void idle() {
      try {
        if (count() > 0) {
          ready.put(new Step(take(), position));
        }
      } catch (InterruptedException _) {
        throw new CancellationException();
      }
    }
  }

  /** Null at the end. */
  @Override
  public BulkFormat.@Nullable RecordIterator<Batch> readBatch() throws IOException {
    try {
      boolean wasDone = task.isDone();
      Step step = ready.poll(wasDone ? 0 : WAIT_MILLIS, TimeUnit.MILLISECONDS);
      if (step != null && step.batch != null) {
        // Flink adds one to the count of records after the offset, and then it is 0.
        return new IteratorResultIterator<>(List.of(step.batch).iterator(), step.position, -1);
      } else if (step == null && !wasDone) {
        return new IteratorResultIterator<>(Collections.emptyIterator(), 0, 0);
      }
      task.get();
      return null;
    } catch (InterruptedException _) {
      throw new InterruptedIOException();
    } catch (ExecutionException e) {
      ExceptionUtils.rethrowIOException(e.getCause());
      return null;
    }
  }

  @Override
  public void close() {
    task.cancel(true);
  }
}
