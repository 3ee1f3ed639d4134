package io.millrace.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Turns Ctrl-C, or a kill, into an interrupt of this thread, and gives it time to tidy up. */
final class Interruption implements AutoCloseable {
  private static final int PATIENCE_SECONDS = 10;

  /** A checkpoint takes as long as the state is large. */
  private static final int CHECKPOINT_SECONDS = 600;

  private final int patience;

  private final Thread worker = Thread.currentThread();
  private final Thread hook = new Thread(this::stopWorker);
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile boolean hasCome;

  Interruption(boolean takesCheckpoint) {
    patience = takesCheckpoint ? CHECKPOINT_SECONDS : PATIENCE_SECONDS;
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** The shell takes Ctrl-C itself, and passes it on as an interrupt. */
  boolean hasCome() {
    return hasCome || worker.isInterrupted();
  }

  private void stopWorker() {
    hasCome = true;
    worker.interrupt();
    try {
      closed.await(patience, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    closed.countDown();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      // The hook has started, and ends at once.
    }
  }
}
