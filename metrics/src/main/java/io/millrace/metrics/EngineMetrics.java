package io.millrace.metrics;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.millrace.api.Engine;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps a registry's meters in step with an engine's streams, queries and operators. The meters
 * show the last {@link #refresh}, so reading one never waits for the engine. Only the first 1,000
 * streams and queries have meters of their own.
 */
public final class EngineMetrics implements AutoCloseable {
  private record Published(Meter meter, AtomicLong value) {}

  private static final int REST_PER_WORK = 50;
  private static final Duration MAX_REST = Duration.ofMinutes(1);

  private final Engine engine;
  private final MeterRegistry registry;
  private final Map<Series, Published> published = new HashMap<>();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(EngineMetrics::daemon);

  /** Publishes nothing until it is refreshed. */
  public EngineMetrics(Engine engine, MeterRegistry registry) {
    this.engine = engine;
    this.registry = registry;
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "millrace-metrics");
    thread.setDaemon(true);
    return thread;
  }

  /**
   * Reads the engine's status once, and adds, updates and removes meters to match. Refreshes take
   * turns, so that no counter goes back; a listener of the engine must therefore not call this.
   */
  public synchronized void refresh() {
    if (!timer.isShutdown()) {
      publish(Readings.of(engine.status()));
    }
  }

  /**
   * Refreshes on a thread of its own, and waits no longer than that. The engine must not be
   * thread-confined.
   *
   * @return false if a sink or other work holds the engine, so that the meters are as they were
   */
  public boolean refreshWithin(Duration patience) throws InterruptedException {
    Future<?> refreshed = timer.submit(this::refresh);
    try {
      refreshed.get(patience.toNanos(), TimeUnit.NANOSECONDS);
      return true;
    } catch (TimeoutException e) {
      refreshed.cancel(false);
      return false;
    } catch (ExecutionException e) {
      throw new IllegalStateException("the metrics could not be refreshed", e.getCause());
    }
  }

  /**
   * Refreshes from now on, on a thread of its own; less often than asked, down to once a minute, if
   * it would otherwise take over a fiftieth of the time. The engine must not be thread-confined.
   */
  public EngineMetrics refreshEvery(Duration period) {
    timer.execute(() -> repeat(period.toNanos()));
    return this;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // it reports its own failures
  private synchronized void repeat(long periodNanos) {
    long start = System.nanoTime();
    try {
      refresh();
    } catch (RuntimeException e) {
      System.getLogger("io.millrace").log(Level.ERROR, "the metrics could not be refreshed", e);
    }
    long rest = Math.min(MAX_REST.toNanos(), REST_PER_WORK * (System.nanoTime() - start));
    if (!timer.isShutdown()) {
      timer.schedule(() -> repeat(periodNanos), Math.max(periodNanos, rest), TimeUnit.NANOSECONDS);
    }
  }

  private void publish(Map<Series, Long> wanted) {
    published.forEach((series, old) -> {
      if (!wanted.containsKey(series)) {
        registry.remove(old.meter());
      }
    });
    published.keySet().retainAll(wanted.keySet());
    wanted.forEach((series, value) ->
        published.computeIfAbsent(series, key -> register(key, value)).value().set(value));
  }

  private Published register(Series series, long first) {
    AtomicLong value = new AtomicLong(first);
    return new Published(series.register(registry, value, AtomicLong::doubleValue), value);
  }

  /** Stops refreshing, and removes the meters. */
  @Override
  public synchronized void close() {
    timer.shutdownNow();
    publish(Map.of());
  }
}
