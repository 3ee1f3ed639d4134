package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Rejection;
import io.millrace.runtime.row.Rows;
import io.millrace.spi.Source;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Carries one source's rows into its stream, a batch at a time. */
final class Feed implements Closeable {
  final Channel channel;

  private final Source source;
  private final Decoder decoder;
  private final Reporter reporter;
  private final Gate gate;

  /** For files that may be in any order, or that overlap in time, where a query minds. */
  private final @Nullable Sorter sorter;

  private final Reorder.Target sorted;
  private final Turns turns;
  private long batchesTaken;
  private long rowsTaken;
  private long rowsReleased;
  private boolean isRead;
  private boolean isDone;

  Feed(Channel channel, Source source, Services services, long sortBudget) {
    this.channel = channel;
    reporter = services.reporter();
    gate = services.gate();
    this.source = source;
    boolean anyOrder =
        channel.definition.lateness() == null || (source.hasParts() && !source.isLive());
    sorter =
        anyOrder && channel.hasEventTime() && channel.timeline().needsOrder()
            ? new Sorter(channel.intake.shape(), sortBudget)
            : null;
    turns = new Turns(channel);
    sorted = this::release;
    channel.ledger.parts.clear();
    decoder = new Decoder(channel, source);
    if (channel.hasEventTime() && sorter == null) {
      channel.timeline().silence.backlog = () -> !isCaughtUp();
    }
  }

  boolean isDone() {
    return isDone;
  }

  long rows() {
    return rowsTaken;
  }

  /** How much of its work is done. Giving out sorted rows counts as much as reading them. */
  double share() {
    if (isDone) {
      return 1;
    }
    return sorter == null
        ? source.progress()
        : (source.progress() + (double) rowsReleased / (rowsTaken + 1)) / 2;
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
        decoder.recycle(batch);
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
    batch.newParts.forEach(this::addPart);
    rowsTaken += batch.size;
    int slot = 0;
    for (Batch.Notice notice : batch.notices) {
      offer(batch, slot, notice.before());
      slot = notice.before();
      if (gate.isAborting()) {
        return;
      } else if (notice.raw() == null) {
        reporter.warn(channel.ledger.sourceOf(notice.position()) + ": " + notice.detail());
      } else {
        rowsTaken++;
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

  private void addPart(String name) {
    channel.ledger.parts.add(name);
    if (sorter == null && channel.hasEventTime() && channel.timeline().needsOrder()) {
      channel.timeline().expectPart(name);
    }
  }

  private void offer(Batch batch, int from, int to) throws IOException {
    for (int slot = from; slot < to && !gate.isAborting(); slot++) {
      if (sorter == null) {
        report(channel.offer(batch.rows, slot));
      } else {
        long time = channel.timeOf(batch.rows, slot);
        Rejection ahead = channel.timeline().offerUnordered(time, batch.rows, slot);
        report(ahead);
        if (ahead == null) {
          sorter.add(turns.of(time, batch.rows, slot), batch.rows, slot);
        }
      }
    }
  }

  private void release(long turn, Rows rows, int slot) {
    rowsReleased++;
    if (!gate.isAborting()) {
      report(channel.timeline().offerInOrder(channel.timeOf(rows, slot), rows, slot));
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
