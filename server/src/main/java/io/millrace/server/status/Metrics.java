package io.millrace.server.status;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.jmx.JmxConfig;
import io.micrometer.jmx.JmxMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.millrace.api.Engine;
import io.millrace.metrics.EngineMetrics;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The engine's meters: for Prometheus as of each scrape, and for JMX every few seconds. */
public final class Metrics implements AutoCloseable {
  private static final Duration PERIOD = Duration.ofSeconds(5);
  private static final String TEXT_FORMAT = "text/plain; version=0.0.4; charset=utf-8";

  private static final class OwnDomain implements JmxConfig {
    @Override
    public String domain() {
      return "io.millrace";
    }

    @Override
    public @Nullable String get(String key) {
      return null;
    }
  }

  private final PrometheusMeterRegistry prometheus =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final JmxMeterRegistry jmx = new JmxMeterRegistry(new OwnDomain(), Clock.SYSTEM);
  private final CompositeMeterRegistry both =
      new CompositeMeterRegistry(Clock.SYSTEM, List.of(prometheus, jmx));
  private final EngineMetrics meters;

  /** 1 if the last scrape had to make do with earlier figures. */
  private final AtomicInteger held = new AtomicInteger();

  private final Duration patience;

  public Metrics(Engine engine, Duration patience) {
    this.patience = patience;
    Gauge.builder("millrace.engine.held", held, AtomicInteger::get)
        .description(
            "1 while an output or other work holds the engine, and the other figures are old")
        .register(prometheus);
    new JvmMemoryMetrics().bindTo(prometheus);
    new ProcessorMetrics().bindTo(prometheus);
    meters = new EngineMetrics(engine, both).refreshEvery(PERIOD);
  }

  public void addTo(RoutesConfig routes) {
    routes.get("/metrics", this::scrape);
  }

  private void scrape(Context call) throws InterruptedException {
    held.set(meters.refreshWithin(patience) ? 0 : 1);
    call.contentType(TEXT_FORMAT).result(prometheus.scrape());
  }

  @Override
  public void close() {
    meters.close();
    both.close();
  }
}
