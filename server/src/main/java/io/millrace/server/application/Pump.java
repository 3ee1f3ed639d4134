package io.millrace.server.application;

import io.millrace.api.Deployment;
import io.millrace.api.Ending;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * The thread that reads one deployment's sources. It is held or stopped only between two batches,
 * so that neither tears a batch nor interrupts a sink.
 */
final class Pump {
  private static final long LOOK_MILLIS = 2;

  private enum Order {
    RUN,
    HOLD,
    STOP
  }

  private final Thread thread;
  private volatile Order order = Order.RUN;
  private boolean isHeld;
  private boolean hasEnded;

  Pump(String name, Deployment deployment, Consumer<RuntimeException> onFault) {
    deployment.onProgress(progress -> obey());
    thread = new Thread(() -> run(deployment, onFault), "millrace-" + name);
    thread.setDaemon(true);
    thread.start();
  }

  private void run(Deployment deployment, Consumer<RuntimeException> onFault) {
    try {
      deployment.run(Ending.AT_LAST_ROW);
    } catch (RuntimeException e) {
      if (order != Order.STOP) {
        onFault.accept(e);
      }
    } finally {
      synchronized (this) {
        hasEnded = true;
        notifyAll();
      }
    }
  }

  private void obey() {
    if (order == Order.HOLD) {
      synchronized (this) {
        isHeld = true;
        notifyAll();
        await(() -> order != Order.HOLD);
        isHeld = false;
      }
    }
    if (order == Order.STOP) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns once it reads nothing. */
  synchronized void hold() {
    order = Order.HOLD;
    await(() -> isHeld || hasEnded);
  }

  /** False if it has ended. */
  synchronized boolean release() {
    order = Order.RUN;
    notifyAll();
    return !hasEnded;
  }

  synchronized void stop() {
    order = Order.STOP;
    notifyAll();
    await(() -> hasEnded);
  }

  /** Returns once its work has made that true, or it has ended. */
  void runUntil(BooleanSupplier isDone) {
    try {
      while (thread.isAlive() && !isDone.getAsBoolean()) {
        thread.join(LOOK_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void await(BooleanSupplier condition) {
    boolean wasInterrupted = false;
    while (!condition.getAsBoolean()) {
      try {
        wait();
      } catch (InterruptedException e) {
        wasInterrupted = true;
      }
    }
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
