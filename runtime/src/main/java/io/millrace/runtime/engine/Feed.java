package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Rejection;
import io.millrace.spi.Source;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Carries one source's rows into its stream, a batch at a time. */
final class Feed implements Closeable {
  final Channel channel;

  private final Decoder decoder;
  private final Reporter reporter;
  private final Gate gate;

  /** For a file that may be in any order, where a query minds. */
  private final @Nullable Sorter sorter;

  private final Reorder.Target sorted;
  private long batchesTaken;
  private boolean isRead;
  private boolean isDone;

  Feed(Channel channel, Source source, Services services, long sortBudget) {
    this.channel = channel;
    reporter = services.reporter();
    gate = services.gate();
    boolean anyOrder = channel.hasEventTime() && channel.definition.lateness() == null;
    sorter =
        anyOrder && channel.timeline().needsOrder()
            ? new Sorter(channel.intake.shape(), sortBudget)
            : null;
    sorted = (time, rows, slot) -> report(channel.timeline().offerInOrder(time, rows, slot));
    decoder = new Decoder(channel, source);
    if (channel.hasEventTime() && sorter == null) {
      channel.timeline().silence.backlog = () -> !isCaughtUp();
    }
  }

  boolean isDone() {
    return isDone;
  }

  /** Whether its source waits for data, and every row so far has been taken. */
  boolean isCaughtUp() {
    return decoder.isCaughtUp(batchesTaken);
  }

  /** Whether rows that it has given wait for another input. */
  boolean isAhead() {
    return channel.readers.ports().stream().anyMatch(port -> port.query.holdsRowsOf(port));
  }

  /** Whether it holds its rows back until its source ends. */
  boolean isSorting() {
    return sorter != null && !isRead;
  }

  /** Takes one step, outside the gate while it waits. False if the source had nothing in time. */
  boolean step(long waitMillis) throws IOException, InterruptedException {
    Batch batch = isRead ? null : decoder.poll(waitMillis);
    if (batch == null && !isRead) {
      return false;
    }
    gate.enter();
    try {
      if (batch != null) {
        take(batch);
        batchesTaken++;
        channel.tick();
      } else {
        isDone = !requireNonNull(sorter).release(Batch.MAX_ROWS, sorted);
      }
    } finally {
      gate.exit();
    }
    return true;
  }

  /** A handler that throws stops the run at the row that it was told of. */
  private void take(Batch batch) throws IOException {
    int slot = 0;
    for (Batch.Notice notice : batch.notices) {
      offer(batch, slot, notice.before());
      slot = notice.before();
      if (gate.isAborting()) {
        return;
      } else if (notice.raw() == null) {
        reporter.warn(channel.ledger.source + ": " + notice.detail());
      } else {
        reporter.reject(channel.ledger.malformed(notice.position(), notice.detail(), notice.raw()));
      }
    }
    offer(batch, slot, batch.size);
    if (sorter != null) {
      sorter.added(batch);
    }
    if (batch.isLast) {
      decoder.checkComplete();
      isRead = true;
      isDone = sorter == null;
      if (sorter != null) {
        sorter.sort();
      }
    }
  }

  private void offer(Batch batch, int from, int to) {
    for (int slot = from; slot < to && !gate.isAborting(); slot++) {
      if (sorter == null) {
        report(channel.offer(batch.rows, slot));
      } else {
        long time = channel.timeOf(batch.rows, slot);
        Rejection ahead = channel.timeline().offerUnordered(time, batch.rows, slot);
        report(ahead);
        if (ahead == null) {
          sorter.add(time, batch.rows, slot);
        }
      }
    }
  }

  private void report(@Nullable Rejection rejection) {
    if (rejection != null) {
      reporter.reject(rejection);
    }
  }

  @Override
  public void close() throws IOException {
    decoder.cancel();
    if (sorter != null) {
      sorter.close();
    }
  }
}
