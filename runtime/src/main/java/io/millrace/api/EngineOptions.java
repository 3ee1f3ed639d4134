package io.millrace.api;

import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How an engine is set up. An engine reads its options once, when it is made. */
public final class EngineOptions {
  /** The greatest {@link #parallelism(int)}. */
  public static final int MAX_PARALLELISM = 256;

  private boolean threadConfined;
  private int parallelism = 1;
  private @Nullable Path stateFolder;
  private Duration checkpointEvery = Duration.ofSeconds(10);
  private boolean ownCheckpoints;
  private InstantSource clock = InstantSource.system();
  private @Nullable InstantSource statusClock;
  private long stateLimit = Runtime.getRuntime().maxMemory() / 2;
  private @Nullable Consumer<Rejection> rejectionHandler;
  private @Nullable Consumer<String> warningHandler;

  /** Skips the lock. A call from any thread but the one that made the engine then fails. */
  public EngineOptions threadConfined() {
    threadConfined = true;
    return this;
  }

  /**
   * Runs each query that has a key as so many shards, on as many threads. Results are the same, and
   * still come on the thread that sends, before its call returns. It pays only if a call brings
   * thousands of rows, as a {@link ColumnBatch} can. Users' functions must be safe for threads.
   */
  public EngineOptions parallelism(int shards) {
    if (shards < 1 || shards > MAX_PARALLELISM) {
      throw new IllegalArgumentException(
          "the parallelism must be from 1 to " + MAX_PARALLELISM + ", not " + shards);
    }
    parallelism = shards;
    return this;
  }

  /** The number of a query's shards; 1 by default. */
  public int parallelism() {
    return parallelism;
  }

  /** Sets the clock of processing time, {@code IDLE AFTER} and {@code MAX AHEAD}. */
  public EngineOptions clock(InstantSource clock) {
    this.clock = clock;
    return this;
  }

  /** The clock of processing time; the system's by default. */
  public InstantSource clock() {
    return clock;
  }

  /** Sets the clock that lag and latency are measured by, if the engine's own can stand still. */
  public EngineOptions statusClock(InstantSource clock) {
    statusClock = clock;
    return this;
  }

  /** The clock of lag and latency; the engine's by default. */
  public InstantSource statusClock() {
    return statusClock == null ? clock : statusClock;
  }

  /** Sets the estimated bytes of state past which a query fails. */
  public EngineOptions stateLimit(long bytes) {
    stateLimit = bytes;
    return this;
  }

  /** The estimated bytes of state past which a query fails; half the heap by default. */
  public long stateLimit() {
    return stateLimit;
  }

  /** Takes every rejected row, in place of an exception from {@code send} or a line in the log. */
  public EngineOptions onRejection(Consumer<Rejection> handler) {
    rejectionHandler = handler;
    return this;
  }

  /** Takes the warnings of a run, and what fails on the engine's timer, in place of the log. */
  public EngineOptions onWarning(Consumer<String> handler) {
    warningHandler = handler;
    return this;
  }

  /**
   * Keeps checkpoints in this folder, and resumes from the newest. Making the engine throws {@link
   * DeploymentException} if the folder cannot be used, or another engine has it.
   */
  public EngineOptions stateFolder(Path folder) {
    stateFolder = folder;
    return this;
  }

  /** The folder of the checkpoints, if there is one. */
  public @Nullable Path stateFolder() {
    return stateFolder;
  }

  /**
   * Sets the time from the end of one checkpoint to the next. A thread-confined engine has no
   * timer, and takes them only in {@link Deployment#run} and {@link Engine#tick}.
   */
  public EngineOptions checkpointEvery(Duration interval) {
    if (interval.isNegative() || interval.isZero()) {
      throw new IllegalArgumentException("the time between checkpoints must be above zero");
    }
    checkpointEvery = interval;
    return this;
  }

  /** The time between checkpoints in the state folder; 10 seconds by default. */
  public Duration checkpointEvery() {
    return checkpointEvery;
  }

  /** Says that the caller keeps checkpoints, so that endpoints are opened ready to be resumed. */
  public EngineOptions ownCheckpoints() {
    ownCheckpoints = true;
    return this;
  }

  /** Whether there is a state folder, or {@link #ownCheckpoints()} was chosen. */
  public boolean takesCheckpoints() {
    return ownCheckpoints || stateFolder != null;
  }

  /** Whether {@link #threadConfined()} was chosen. */
  public boolean isThreadConfined() {
    return threadConfined;
  }

  /** The handler given to {@link #onRejection}. */
  public @Nullable Consumer<Rejection> rejectionHandler() {
    return rejectionHandler;
  }

  /** The handler given to {@link #onWarning}. */
  public @Nullable Consumer<String> warningHandler() {
    return warningHandler;
  }
}
