package io.millrace.runtime.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.api.EngineOptions;
import io.millrace.runtime.checkpoint.CheckpointFormat;
import io.millrace.runtime.checkpoint.Section;
import io.millrace.runtime.checkpoint.StateFolder;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Says when an engine takes checkpoints, and where they go. The engine stands still from the first
 * phase to the end of the second. Whoever holds {@link #turn} keeps others' checkpoints away; it is
 * taken before the gate.
 */
final class Checkpoints {
  /** How often outputs are asked whether they want a checkpoint early. */
  private static final long LOOK_EVERY = TimeUnit.MILLISECONDS.toNanos(10);

  final Snapshot snapshot;

  private final Services services;
  private final Gate gate;
  private final ReentrantLock turn = new ReentrantLock();
  private final boolean areTaken;
  private final boolean isConfined;
  private final long interval;
  private final @Nullable StateFolder folder;
  private final Metronome timer;
  private volatile long lastLook = System.nanoTime();
  private long lastTaken = lastLook;
  private long activityTaken;
  private boolean hasChanged;
  private boolean isClosed;
  private @Nullable String lastWarning;

  /** Takes the state folder, or else the one that is only to be looked at, or else neither. */
  Checkpoints(EngineOptions options, @Nullable Path lookedAt, Catalog catalog, Services services) {
    this.services = services;
    gate = services.gate();
    timer = new Metronome(this::onTimer, services.reporter());
    areTaken = options.takesCheckpoints();
    isConfined = options.isThreadConfined();
    interval = TimeUnit.NANOSECONDS.convert(options.checkpointEvery());
    Path path = options.stateFolder();
    Path home = path != null ? path : requireNonNullElse(lookedAt, Path.of(""));
    snapshot = new Snapshot(catalog, services, home.toAbsolutePath().normalize());
    folder = path == null ? null : snapshot.restore(path);
    if (lookedAt != null) {
      snapshot.restoreOutline(lookedAt);
    }
  }

  boolean areTaken() {
    return areTaken;
  }

  boolean hasFolder() {
    return folder != null;
  }

  /** Whether a run is all that the engine does, so that it should end when checkpoints must. */
  boolean endRunOnFault() {
    return folder != null && isConfined;
  }

  /**
   * An edit corrects a changelog from its present rows, which a plain run of files can do without.
   */
  boolean wantsPresentRows() {
    return areTaken || !isConfined;
  }

  /** Null unless checkpoints are taken. */
  @Nullable String id() {
    return areTaken ? snapshot.id() : null;
  }

  SavedState saved() {
    return snapshot.saved();
  }

  /** Told when there is something to save. */
  void begin() {
    if (folder != null && !isConfined) {
      timer.start();
    }
  }

  void atomically(Runnable work) {
    turn.lock();
    try {
      work.run();
    } finally {
      turn.unlock();
    }
  }

  /** Does work inside the gate, with no other checkpoint under way. */
  <T> T exclusively(Supplier<T> work) {
    if (isInside()) {
      throw new IllegalStateException("a listener can take no checkpoint, and make no edit");
    }
    turn.lock();
    try {
      return gate.call(work);
    } finally {
      turn.unlock();
    }
  }

  private boolean isInside() {
    return gate.call(gate::isNested);
  }

  /** Takes one into the folder, or else to the stream. */
  void takeNow(@Nullable OutputStream out) throws IOException {
    if ((out == null) == (folder == null)) {
      throw new IllegalStateException(
          out == null
              ? "the engine has no state folder"
              : "the engine keeps its checkpoints in a folder");
    }
    try {
      exclusively(() -> {
        gate.requireOpen();
        if (!areTaken && !(snapshot.outputs().isEmpty() && snapshot.inlets().isEmpty())) {
          throw new IllegalStateException(
              "an engine with endpoints needs EngineOptions.ownCheckpoints()");
        }
        take(out == null ? this::store : sections -> CheckpointFormat.write(sections, out));
        return this;
      });
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  private void store(List<Section> sections) throws IOException {
    requireNonNull(folder).store(sections);
    if (saved().isEmpty()) {
      folder.release();
    }
  }

  private void take(Snapshot.Store store) {
    try {
      snapshot.take(store);
      activityTaken = snapshot.activity();
      hasChanged = false;
      lastWarning = null;
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    } finally {
      lastTaken = System.nanoTime();
    }
  }

  private boolean isBehind() {
    return folder != null && !isClosed && (hasChanged || snapshot.activity() != activityTaken);
  }

  /** Outputs that an edit opens again go on from here, even if a fault allows no checkpoint. */
  void takeForEdit() {
    if (folder != null && snapshot.flaw() == null) {
      take(this::store);
    } else if (folder != null) {
      snapshot.outputs().forEach(Output::prepare);
    }
  }

  /** For a change that no row has made. */
  void noteChange() {
    hasChanged = true;
  }

  /** Does work that is no cause for a checkpoint, such as closing. */
  void unnoticed(Runnable work) {
    long before = folder == null ? 0 : snapshot.activity();
    work.run();
    activityTaken += folder == null ? 0 : snapshot.activity() - before;
  }

  private void onTimer() {
    atomically(this::takeIfDueInTurn);
  }

  /** Costs a reading of the clock if none is due. */
  void takeIfDue() {
    if (folder != null && System.nanoTime() - lastLook >= Math.min(interval, LOOK_EVERY)) {
      unlessBusy(this::takeIfDueInTurn);
    }
  }

  private void unlessBusy(Runnable work) {
    if (!turn.isHeldByCurrentThread() && !isInside() && turn.tryLock()) {
      try {
        work.run();
      } finally {
        turn.unlock();
      }
    }
  }

  private void takeIfDueInTurn() {
    lastLook = System.nanoTime();
    gate.run(() -> {
      if (lastLook - lastTaken < interval
          && snapshot.outputs().stream().noneMatch(Output::wantsCheckpoint)) {
        return;
      }
      try {
        takeIfBehind();
        lastTaken = System.nanoTime();
      } catch (UncheckedIOException e) {
        if (isConfined) {
          throw e;
        } else if (!String.valueOf(e.getMessage()).equals(lastWarning)) {
          lastWarning = String.valueOf(e.getMessage());
          services.reporter().warn(lastWarning);
        }
      }
    });
  }

  private void takeIfBehind() {
    if (isBehind()) {
      take(this::store);
    }
  }

  /** After a fault the last checkpoint is the one to go on from. */
  private void takeIfSound() {
    if (folder != null && snapshot.flaw() == null) {
      takeIfBehind();
    }
  }

  /** For a run that would begin elsewhere after a crash. */
  void takeOnStart() {
    gate.run(this::noteChange);
    takeOnStop();
  }

  /** For a run that has been interrupted. */
  void takeOnStop() {
    unlessBusy(() -> gate.run(this::takeIfSound));
  }

  /**
   * Commits the outputs that are complete. A checkpoint before makes their last rows safe, and one
   * after spares the next run from opening them.
   */
  void commit(Collection<Output> outputs) {
    Runnable work =
        () -> {
          boolean takes = folder != null && snapshot.flaw() == null;
          if (takes) {
            takeIfBehind();
          } else if (areTaken) {
            outputs.stream()
                .filter(Output::isComplete)
                .forEach(output -> {
                  output.prepare();
                  output.confirm();
                });
          }
          outputs.forEach(Output::commitIfComplete);
          takeIfSound();
        };
    if (folder == null || isInside()) {
      gate.runInTurn(work);
    } else {
      atomically(() -> gate.run(work));
    }
  }

  /**
   * Saves what has happened, and then closes something. That it is gone is saved only with the next
   * row, since a deployment is often closed just before its engine.
   */
  void beforeClosing(Runnable closing) {
    if (folder == null || turn.isHeldByCurrentThread() || isInside()) {
      gate.run(() -> close(closing));
      return;
    }
    atomically(() ->
        gate.run(() -> {
          try {
            takeIfSound();
          } finally {
            close(closing);
          }
        }));
  }

  private void close(Runnable closing) {
    closing.run();
    activityTaken = folder == null ? 0 : snapshot.activity();
    hasChanged = false;
  }

  /** Inside the gate. */
  void close() {
    timer.stop();
    try {
      if (folder != null && !isClosed) {
        isClosed = true;
        folder.close();
      }
    } catch (IOException e) {
      gate.raise(new UncheckedIOException(e.getMessage(), e));
    }
  }
}
