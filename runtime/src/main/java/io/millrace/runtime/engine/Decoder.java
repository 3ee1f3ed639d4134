package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.runtime.value.Ticks;
import io.millrace.runtime.value.ValueException;
import io.millrace.spi.Collector;
import io.millrace.spi.Source;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads a source on a thread of its own, a few batches ahead of the queries. */
final class Decoder extends RowFiller implements Collector {
  private static final int BATCHES_AHEAD = 8;

  private final Channel channel;
  private final Channel.@Nullable Inspection inspection;
  private final BlockingQueue<Batch> ready = new ArrayBlockingQueue<>(BATCHES_AHEAD);

  /** Batches that were taken. Unlike new ones, they are still in a cache. */
  private final Queue<Batch> spare = new ConcurrentLinkedQueue<>();

  private final Thread thread;

  private final Map<String, Integer> parts = new HashMap<>();

  private Batch batch;
  private int part;
  private long handedOver;
  private final Source source;
  private final ProcessingClock clock;
  private final boolean mindsOrder;
  private long lastTime = Ticks.DAWN;
  private byte @Nullable [] lastPosition;

  /** The rows, good or bad, but for the good ones of the batch in hand. */
  private long counted;

  private long toSkip;
  private volatile @Nullable Throwable fault;

  /** While the source waits for data, the number of batches that hold all it has had; else -1. */
  private volatile long caughtUpAt = -1;

  Decoder(Channel channel, Source source, ProcessingClock clock) {
    super(channel);
    this.channel = channel;
    this.source = source;
    this.clock = clock;
    mindsOrder = channel.hasEventTime() && channel.timeline().needsOrder();
    channel.ledger.parts.names().forEach(name -> parts.put(name, parts.size() + 1));
    inspection = channel.newInspection();
    batch = new Batch(channel.intake.shape());
    beginRow();
    thread = Metronome.daemon("reader", this::read);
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

  private void read() {
    try {
      source.read(this);
      batch.position = source.position();
    } catch (CancellationException e) {
      return;
    } catch (IOException | RuntimeException | Error e) {
      fault = e;
      batch.position = lastPosition;
      batch.hasFailed = true;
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
    lastPosition = source.position();
    batch.position = lastPosition;
    counted += batch.size;
    lastTime = lastTime();
    Batch next = spare.poll();
    next = next != null ? next : new Batch(channel.intake.shape());
    if (batch.size < batch.capacity) {
      next.rows.copy(0, batch.rows, batch.size);
    }
    if (!put()) {
      throw new CancellationException();
    }
    batch = next;
    moveTo(batch.rows, 0);
    handedOver++;
  }

  private void beginRow() {
    if (caughtUpAt >= 0) {
      caughtUpAt = -1;
    }
    batch.extraBytes += extraBytes();
    if (batch.isFull()) {
      handOver();
    }
    begin(batch.rows, batch.size);
  }

  @Override
  public void accept(long position) {
    if (toSkip > 0) {
      passOver();
      return;
    }
    try {
      requireComplete();
      if (inspection != null) {
        inspection.apply(batch.rows, batch.size);
      }
    } catch (ValueException e) {
      reject(position, e.getMessage(), describe());
      return;
    }
    channel.setPosition(batch.rows, batch.size++, Parts.position(part, position));
    beginRow();
  }

  @Override
  public void reject(long position, String detail, String raw) {
    if (toSkip > 0) {
      passOver();
      return;
    }
    counted++;
    batch.notices.add(new Batch.Notice(batch.size, Parts.position(part, position), detail, raw));
    batch.extraBytes += raw.length();
    beginRow();
  }

  private void passOver() {
    toSkip--;
    counted++;
    begin(batch.rows, batch.size);
  }

  @Override
  public long rows() {
    return counted + batch.size;
  }

  @Override
  public void skip(long rows) {
    toSkip = rows;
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
    if (toSkip == 0) {
      batch.notices.add(new Batch.Notice(batch.size, Parts.position(part, 0), message, null));
    }
  }

  @Override
  public void idle() {
    if (batch.size > 0
        || !batch.notices.isEmpty()
        || !Arrays.equals(lastPosition, source.position())) {
      handOver();
    }
    caughtUpAt = handedOver;
  }

  @Override
  public void caughtUp(Set<String> parts) {
    if (channel.definition.disorder().idleAfter() > 0) {
      boolean wasIdle = caughtUpAt >= 0;
      batch.lull = new Batch.Lull(Set.copyOf(parts), clock.read());
      handOver();
      caughtUpAt = wasIdle ? handedOver : -1;
    }
  }

  @Override
  public long lastTime() {
    return mindsOrder && batch.size > 0 ? channel.timeOf(batch.rows, batch.size - 1) : lastTime;
  }
}
