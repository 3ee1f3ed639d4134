package io.millrace.server.journal;

import io.javalin.http.ServiceUnavailableResponse;
import io.millrace.api.Attachment;
import io.millrace.api.DeploymentException;
import io.millrace.api.Engine;
import io.millrace.connector.file.FileFaults;
import io.millrace.server.core.Delivery;
import io.millrace.server.core.Faults;
import io.millrace.server.core.HeldClock;
import io.millrace.server.core.Log;
import io.millrace.server.core.Store;
import io.millrace.server.core.Turnstile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/**
 * Keeps a server in the engine's checkpoints, and what came since in a journal. The engine falls
 * back on the checkpoint before a damaged one, so the journal reaches back to that one too.
 * Deliveries and changes come inside the turnstile, and checkpoints are taken there.
 */
public final class DiskStore implements Store {
  /** Covers all the server's attachments. */
  private static final int VERSION = 1;

  private static final String POSITION = "server";

  private final Path folder;
  private final Duration interval;
  private final Engine engine;
  private final Turnstile turnstile;
  private final HeldClock clock;
  private final Log log;
  private final Journal journal;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

  /** The first delivery that the newest checkpoint lacks. */
  private long checkpointed;

  /** Whether both checkpoints know of the last change, so that the journal fits either. */
  private boolean isSettled = true;

  private String lastFault = "";

  /** Holds the clock at the time of the checkpoint. */
  public DiskStore(
      Path folder, Duration interval, Engine engine, HeldClock clock, Turnstile turnstile, Log log)
      throws IOException {
    this.interval = interval;
    this.turnstile = turnstile;
    this.folder = folder;
    this.engine = engine;
    this.clock = clock;
    this.log = log;
    Optional<ByteBuffer> position = saved(POSITION).map(ByteBuffer::wrap);
    if (position.isPresent()) {
      ByteBuffer in = position.get();
      if (in.getInt() != VERSION) {
        throw new DeploymentException(
            FileFaults.name(folder) + " is the state of a later version of Millrace");
      }
      checkpointed = in.getLong();
      clock.holdAt(Instant.ofEpochSecond(in.getLong(), in.getInt()));
    }
    journal = new Journal(folder.resolve("journal"), checkpointed);
    keep(POSITION, this::position);
  }

  private byte[] position() {
    Instant now = clock.instant();
    return ByteBuffer.allocate(2 * Integer.BYTES + 2 * Long.BYTES)
        .putInt(VERSION)
        .putLong(journal.next())
        .putLong(now.getEpochSecond())
        .putInt(now.getNano())
        .array();
  }

  @Override
  public void checkpointIfAble() {
    try {
      if (!timer.isShutdown()) {
        checkpoint();
        lastFault = "";
      }
    } catch (IOException | RuntimeException e) {
      if (!Faults.describe(e).equals(lastFault)) {
        lastFault = Faults.describe(e);
        log.error(lastFault + "; until one is taken the journal grows");
      }
    }
  }

  private void checkpoint() throws IOException {
    journal.roll();
    engine.checkpoint();
    journal.forgetBefore(checkpointed);
    checkpointed = journal.next();
  }

  private void checkpointChange() throws IOException {
    if (!isSettled) {
      checkpoint();
      checkpoint();
      isSettled = true;
    }
  }

  @Override
  public Optional<byte[]> saved(String name) {
    return engine.attachment(name);
  }

  @Override
  public void keep(String name, Attachment bytes) {
    engine.attach(name, bytes);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // the task reports its own failures
  public void replay(BiConsumer<Instant, Delivery> target) throws IOException {
    journal.replay(target);
    long nanos = interval.toNanos();
    timer.scheduleWithFixedDelay(
        () -> turnstile.pass(this::checkpointIfAble), nanos, nanos, TimeUnit.NANOSECONDS);
  }

  @Override
  public void record(Instant time, Delivery delivery, Runnable make) {
    if (timer.isShutdown()) {
      throw new ServiceUnavailableResponse("nothing was taken: the server is stopping");
    }
    try {
      checkpointChange();
    } catch (IOException e) {
      throw new ServiceUnavailableResponse("nothing was taken: " + e.getMessage());
    }
    engine.atomically(() -> {
      try {
        journal.append(time, delivery);
      } catch (IOException e) {
        throw new ServiceUnavailableResponse(
            "nothing was taken: " + FileFaults.cannot("write", FileFaults.name(folder), e));
      }
      timer.execute(this::syncEarly);
      make.run();
    });
  }

  /**
   * The disk works while the rows are taken. A fault stays in the journal, for the request's own
   * sync.
   */
  private void syncEarly() {
    try {
      journal.sync();
    } catch (IOException e) {
      log.error(Faults.describe(e));
    }
  }

  @Override
  public void sync() throws IOException {
    journal.sync();
  }

  @Override
  public void change(Runnable work) {
    engine.atomically(work);
    isSettled = false;
  }

  @Override
  public void settle() {
    try {
      checkpointChange();
    } catch (IOException e) {
      throw new UncheckedIOException(
          new IOException("the change is made, but a crash would undo it: " + e.getMessage(), e));
    }
  }

  @Override
  public void close() {
    timer.shutdown();
    try {
      journal.close();
    } catch (IOException e) {
      log.error(Faults.describe(e));
    }
  }
}
