package io.millrace.runtime.engine;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Ticks an engine from a thread of its own, which exists only once a query needs it. */
final class Metronome {
  private static final long PERIOD_MILLIS = 10;

  private final Runnable tick;
  private final Reporter reporter;
  private @Nullable ScheduledExecutorService timer;

  Metronome(Runnable tick, Reporter reporter) {
    this.tick = tick;
    this.reporter = reporter;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // beat() reports its own failures
  synchronized void start() {
    if (timer == null) {
      timer = Executors.newSingleThreadScheduledExecutor(task -> daemon("timer", task));
      timer.scheduleWithFixedDelay(this::beat, PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  static Thread daemon(String job, Runnable task) {
    Thread thread = new Thread(task, "millrace-" + job);
    thread.setDaemon(true);
    return thread;
  }

  private void beat() {
    try {
      tick.run();
    } catch (RuntimeException e) {
      reporter.timerFailed(e);
    }
  }

  synchronized void stop() {
    if (timer != null) {
      timer.shutdown();
    }
  }
}
