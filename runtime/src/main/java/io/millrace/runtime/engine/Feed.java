package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Rejection;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Rows;
import io.millrace.spi.Source;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Carries one source's rows into its stream, a batch at a time. */
final class Feed implements Closeable {
  private static final int STEPS_FOR_SHARDS = 64;

  /**
   * Ctrl-C also kills whatever writes to a pipe, and the pipe's end may be seen before the signal.
   * Taken for the end of the input, it would finish the run for good.
   */
  private static final Duration WAIT_FOR_SIGNAL = Duration.ofMillis(500);

  final Channel channel;
  final Inlet inlet;
  private final Bookmark bookmark;
  private final Source source;
  private final Decoder decoder;
  private final Reporter reporter;
  private final Gate gate;
  private final Sharding sharding;

  /** For files that may be in any order, or that overlap in time, where a query minds. */
  private final @Nullable Sorter sorter;

  private final Reorder.Target sorted;
  private final Turns turns;
  private final boolean isSaved;
  private long batchesTaken;
  private long rowsTaken;
  private long rowsReleased;
  private boolean tellsOfLulls;
  private boolean isRead;
  private boolean isDone;
  private boolean isClosed;

  /** The columns by which a row is known when it is read again; none if that is never checked. */
  private final Cell[] digested;

  Feed(Inlet inlet, Services services, long sortBudget, boolean isSaved) {
    this.isSaved = isSaved;
    this.inlet = inlet;
    channel = inlet.channel;
    bookmark = inlet.bookmark;
    digested = isSaved ? channel.cells().toArray(Cell[]::new) : new Cell[0];
    reporter = services.reporter();
    gate = services.gate();
    sharding = services.sharding();
    source = inlet.source;
    boolean anyOrder =
        channel.definition.lateness() == null || (source.hasParts() && !source.isLive());
    if (!bookmark.hasBegun()) {
      bookmark.isSorted = anyOrder && channel.hasEventTime() && channel.timeline().needsOrder();
      channel.ledger.parts.clear();
    } else if (bookmark.position == null && !source.isLive()) {
      reporter.warn(
          String.format(
              Locale.ROOT,
              "%s is read again, and its first %,d rows are left out",
              source.name(),
              bookmark.rowsToCountOff()));
    }
    sorter = bookmark.isSorted ? new Sorter(channel.intake.shape(), sortBudget) : null;
    turns = new Turns(channel);
    sorted = this::release;
    decoder = new Decoder(channel, source, services.clock());
    if (channel.hasEventTime() && sorter == null) {
      channel.timeline().silence.backlog = () -> tellsOfLulls || !isCaughtUp();
    }
  }

  boolean isDone() {
    return isDone;
  }

  boolean isClosed() {
    return isClosed;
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
    } else if (batch != null
        && batch.isLast
        && batch.position == null
        && isSaved
        && inlet.isPipe()) {
      Thread.sleep(WAIT_FOR_SIGNAL);
    }
    gate.enter();
    try {
      if (!isClosed) {
        stepWith(batch);
      }
      if (sharding.isBusy()) {
        keepShardsBusy();
      }
    } finally {
      gate.exit();
    }
    return true;
  }

  /** Takes no batch once its source is read. */
  private void stepWith(@Nullable Batch batch) throws IOException {
    boolean wasBehind = bookmark.isBehind();
    boolean isLast = batch != null && batch.isLast;
    boolean hasLostPlace =
        batch != null && batch.hasFailed && (batch.size > 0 || !batch.notices.isEmpty());
    inlet.isTorn = true;
    if (batch != null) {
      take(batch);
      decoder.recycle(batch);
      batchesTaken++;
      channel.tick();
    } else {
      releaseSome(requireNonNull(sorter));
    }
    inlet.isTorn = gate.isAborting();
    inlet.steps += wasBehind && bookmark.isBehind() ? 0 : 1;
    if (isLast && !inlet.isTorn) {
      inlet.isTorn = hasLostPlace;
      endReading();
    }
  }

  /** Shards finish their work as the gate is left, so they first get the rows that are at hand. */
  private void keepShardsBusy() throws IOException, InterruptedException {
    for (int i = 1; i < STEPS_FOR_SHARDS && !isDone && !isClosed && !gate.isAborting(); i++) {
      Batch batch = isRead || isCaughtUp() ? null : decoder.poll(1);
      if (batch == null && !isRead) {
        break;
      }
      stepWith(batch);
    }
    sharding.settle();
    inlet.isTorn |= gate.isAborting();
  }

  /** A handler that throws stops the run at the row that it was told of. */
  private void take(Batch batch) throws IOException {
    batch.newParts.forEach(this::addPart);
    boolean counts = !source.isLive() && (sorter != null || batch.position == null);
    rowsTaken += batch.size;
    int slot = 0;
    for (Batch.Notice notice : batch.notices) {
      offer(batch, slot, notice.before(), counts);
      slot = notice.before();
      if (gate.isAborting()) {
        return;
      }
      tell(notice, counts);
    }
    offer(batch, slot, batch.size, counts);
    if (sorter != null) {
      sorter.added(batch);
    } else if (batch.lull != null) {
      tellsOfLulls = true;
      channel.tick(batch.lull);
    }
    if (!bookmark.isBehind() && batch.position != null) {
      bookmark.position = batch.position;
    }
  }

  private void tell(Batch.Notice notice, boolean counts) throws IOException {
    boolean isKnown = counts && bookmark.isBehind();
    if (notice.raw() != null) {
      rowsTaken++;
      requireSame(!counts || bookmark.pass(0));
    }
    if (!isKnown) {
      notice.report(channel.ledger, reporter);
    }
  }

  private void offer(Batch batch, int from, int to, boolean counts) throws IOException {
    for (int slot = from; slot < to && !gate.isAborting(); slot++) {
      if (counts) {
        offerCounted(batch.rows, slot);
      } else {
        report(channel.offer(batch.rows, slot));
      }
    }
  }

  /** A row that was taken before goes no further than the sort. */
  private void offerCounted(Rows rows, int slot) throws IOException {
    boolean isKnown = bookmark.isBehind();
    long number = bookmark.next();
    requireSame(bookmark.pass(hash(rows, slot)));
    if (sorter == null) {
      report(isKnown ? null : channel.offer(rows, slot));
      return;
    }
    long time = channel.timeOf(rows, slot);
    Rejection ahead = isKnown ? null : channel.timeline().offerUnordered(time, rows, slot);
    if (ahead != null) {
      bookmark.tooFarAhead.add(number);
      report(ahead);
    } else if (!isKnown || !bookmark.tooFarAhead.contains(number)) {
      sorter.add(turns.of(time, rows, slot), rows, slot);
    }
  }

  private long hash(Rows rows, int slot) {
    long hash = 0;
    for (Cell cell : digested) {
      hash =
          hash * 0x2C1B3C6D
              + (cell.isReference()
                  ? Objects.hashCode(cell.ref(rows, slot))
                  : cell.word(rows, slot));
    }
    return hash;
  }

  private void requireSame(boolean isSame) throws IOException {
    if (!isSame) {
      throw new IOException(
          "%s does not have the rows that were read before the checkpoint; to take all its rows as new ones, reset %s"
              .formatted(source.name(), channel.definition.name()));
    }
  }

  private void endReading() throws IOException {
    decoder.checkComplete();
    requireSame(!bookmark.isBehind());
    isRead = true;
    bookmark.isRead = !source.isLive();
    isDone = sorter == null;
    if (sorter != null) {
      sorter.sort();
    }
  }

  /** Rows that were given out before the checkpoint are passed over. */
  private void releaseSome(Sorter rows) throws IOException {
    int known = (int) Math.min(Batch.MAX_ROWS, bookmark.released - rowsReleased);
    isDone =
        !(known > 0
            ? rows.release(known, (turn, row, slot) -> rowsReleased++)
            : rows.release(Batch.MAX_ROWS, sorted));
    if (rowsReleased > bookmark.released) {
      bookmark.released = rowsReleased;
      channel.ledger.noteNews();
    }
  }

  private void release(long turn, Rows rows, int slot) {
    rowsReleased++;
    if (!gate.isAborting()) {
      report(channel.timeline().offerInOrder(channel.timeOf(rows, slot), rows, slot));
    }
  }

  private void addPart(String name) {
    channel.ledger.parts.add(name);
    if (sorter == null && channel.hasEventTime() && channel.timeline().needsOrder()) {
      channel.timeline().expectPart(name);
    }
  }

  private void report(@Nullable Rejection rejection) {
    if (rejection != null) {
      reporter.reject(rejection);
    }
  }

  @Override
  public void close() throws IOException {
    isClosed = true;
    decoder.cancel();
    if (sorter != null) {
      sorter.close();
    }
  }
}
