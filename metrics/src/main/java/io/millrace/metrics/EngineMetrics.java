package io.millrace.metrics;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.millrace.api.Engine;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps a registry's meters in step with an engine's streams, queries and operators. The meters
 * show the last {@link #refresh}, so reading one never waits for the engine.
 */
public final class EngineMetrics implements AutoCloseable {
  private record Published(Meter meter, AtomicLong value) {}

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

  /** Refreshes from now on, on a thread of its own. The engine must not be thread-confined. */
  @SuppressWarnings("FutureReturnValueIgnored") // refreshOrLog() reports its own failures
  public EngineMetrics refreshEvery(Duration period) {
    timer.scheduleWithFixedDelay(this::refreshOrLog, 0, period.toNanos(), TimeUnit.NANOSECONDS);
    return this;
  }

  private void refreshOrLog() {
    try {
      refresh();
    } catch (RuntimeException e) {
      System.getLogger("io.millrace").log(Level.ERROR, "the metrics could not be refreshed", e);
    }
  }

  private void publish(Map<Series, Long> wanted) {
    published.forEach(
        (series, old) -> {
          if (!wanted.containsKey(series)) {
            registry.remove(old.meter());
          }
        });
    published.keySet().retainAll(wanted.keySet());
    wanted.forEach(
        (series, value) ->
            published.computeIfAbsent(series, key -> register(key, value)).value().set(value));
  }

  private Published register(Series series, long first) {
    AtomicLong value = new AtomicLong(first);
    return new Published(series.register(registry, value, AtomicLong::doubleValue), value);
  }

  /** Stops refreshing, and removes the meters. */
  @Override
  public synchronized void close() {
    timer.shutdown();
    publish(Map.of());
  }
}
