package io.millrace.runtime.engine;

import io.millrace.api.QueryFailedException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The way into an engine: one thread at a time. Work that a listener asks for waits here until the
 * work in hand is done, and so do exceptions, so that neither finds an operator half way.
 */
final class Gate {
  private static final int MAX_SUPPRESSED = 16;

  /** Work that a thread does once it is out of the gate, before its call returns. */
  interface Errand extends Runnable {
    /** Follows the running of all the errands, so that none is held up by another's wait. */
    void await() throws InterruptedException;
  }

  private final @Nullable Thread owner;
  private final ReentrantLock lock = new ReentrantLock();
  private final ArrayDeque<Runnable> queued = new ArrayDeque<>();
  private final List<Errand> errands = new ArrayList<>();
  private @Nullable RuntimeException raised;
  private boolean hasLeftovers;
  private boolean closed;
  private int depth;

  Gate(boolean threadConfined) {
    owner = threadConfined ? Thread.currentThread() : null;
  }

  /** Is followed by {@link #exit} in a finally block. */
  void enter() {
    if (owner != Thread.currentThread()) {
      lock();
    }
    depth++;
  }

  private void lock() {
    if (owner != null) {
      throw new IllegalStateException("this engine is confined to thread " + owner.getName());
    }
    lock.lock();
  }

  void exit() {
    try {
      if (hasLeftovers && depth == 1) {
        finishLeftovers();
      }
    } finally {
      depth--;
      if (owner == null) {
        lock.unlock();
      }
    }
  }

  <T> T call(Supplier<T> work) {
    enter();
    try {
      return work.get();
    } finally {
      exit();
    }
  }

  void run(Runnable work) {
    call(() -> {
      work.run();
      return this;
    });
  }

  /** Does work that keeps other threads out, unless one keeps it out for that long. */
  <T> Optional<T> within(Duration patience, Supplier<T> work) throws InterruptedException {
    if (!lock.tryLock(patience.toNanos(), TimeUnit.NANOSECONDS)) {
      return Optional.empty();
    }
    try {
      return Optional.of(work.get());
    } finally {
      lock.unlock();
    }
  }

  /** Runs work that moves time: now, or after the work in hand if a listener asks. */
  void runInTurn(Runnable work) {
    run(() -> defer(work));
  }

  /** Whether the caller is a listener or a handler. */
  boolean isNested() {
    return depth > 1;
  }

  void defer(Runnable work) {
    queued.add(work);
    hasLeftovers = true;
  }

  void deferOutside(Errand errand) {
    errands.add(errand);
    hasLeftovers = true;
  }

  /** Throws the exception when the outermost call is done. */
  void raise(RuntimeException exception) {
    if (raised == null) {
      raised = exception;
    } else if (raised instanceof QueryFailedException
        && !(exception instanceof QueryFailedException)) {
      exception.addSuppressed(raised);
      raised = exception;
    } else if (raised.getSuppressed().length < MAX_SUPPRESSED) {
      raised.addSuppressed(exception);
    }
    hasLeftovers = true;
  }

  /** Whether an exception is waiting that stops more than one query. */
  boolean isAborting() {
    return raised != null && !(raised instanceof QueryFailedException);
  }

  void requireOpen() {
    if (closed) {
      throw new IllegalStateException("the engine is closed");
    }
  }

  void close() {
    closed = true;
  }

  private void finishLeftovers() {
    for (Runnable work = queued.poll(); work != null; work = queued.poll()) {
      try {
        work.run();
      } catch (RuntimeException e) {
        raise(e);
      }
    }
    RuntimeException thrown = raised;
    raised = null;
    hasLeftovers = false;
    if (!errands.isEmpty()) {
      thrown = runErrands(thrown);
    }
    if (thrown != null) {
      throw thrown;
    }
  }

  /** Gives the first exception, with the others suppressed. */
  private @Nullable RuntimeException runErrands(@Nullable RuntimeException earlier) {
    List<Errand> due = List.copyOf(errands);
    RuntimeException first = earlier;
    errands.clear();
    exit();
    try {
      for (Errand errand : due) {
        try {
          errand.run();
        } catch (RuntimeException e) {
          if (first == null) {
            first = e;
          } else {
            first.addSuppressed(e);
          }
        }
      }
      for (Errand errand : due) {
        errand.await();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      enter();
    }
    return first;
  }
}
