package io.millrace.server.core;

import io.javalin.http.ServiceUnavailableResponse;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Lets rows and changes of applications into the engine, one request at a time. */
public final class Turnstile {
  /** How long a request waits for its turn, or for memory, before it is told to come back. */
  static final long PATIENCE_SECONDS = 10;

  private final ReentrantLock lock = new ReentrantLock(true);

  /** A wait that may be given up. */
  interface Wait {
    boolean upTo(long time, TimeUnit unit) throws InterruptedException;
  }

  static void await(Wait wait) {
    try {
      if (wait.upTo(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new ServiceUnavailableResponse(
        "the server is busy, or an output is slow; nothing was taken, so send it again");
  }

  /** For rows, whose sender can try again. */
  public <T> T passOrRefuse(Supplier<T> work) {
    await(lock::tryLock);
    try {
      return work.get();
    } finally {
      lock.unlock();
    }
  }

  public void pass(Runnable work) {
    lock.lock();
    try {
      work.run();
    } finally {
      lock.unlock();
    }
  }
}
