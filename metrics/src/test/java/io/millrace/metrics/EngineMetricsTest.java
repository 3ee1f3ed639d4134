package io.millrace.metrics;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.millrace.Millrace;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.EventTime;
import io.millrace.api.Input;
import io.millrace.api.Program;
import io.millrace.api.Query;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class EngineMetricsTest {
  public record Sale(Instant ts, int amount) {}

  private static final Instant NOW = Instant.parse("2024-03-01T09:00:00Z");

  private final Engine engine =
      Millrace.newEngine(new EngineOptions().clock(() -> NOW).onRejection(_ -> {}));
  private final Input<Sale> sales =
      engine.registerStream("sales", Sale.class, EventTime.timeBy("ts"));
  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final EngineMetrics metrics = new EngineMetrics(engine, registry);

  @AfterEach
  void close() {
    metrics.close();
    engine.close();
  }

  private double count(String name, String... tags) {
    return registry.get("millrace." + name).tags(tags).functionCounter().count();
  }

  @Test
  void metersShowTheLastRefresh() {
    engine.query("CREATE QUERY big AS SELECT MEDIAN(amount) AS n FROM sales WHERE amount > 1");
    metrics.refresh();
    sales.send(new Sale(NOW.minusSeconds(9), 1));
    sales.send(new Sale(NOW.minusSeconds(8), 2));
    sales.send(new Sale(NOW.minusSeconds(20), 3));
    assertThat(count("stream.rows.in", "stream", "sales")).isZero();

    metrics.refresh();
    assertThat(count("stream.rows.in", "stream", "sales")).isEqualTo(3);
    assertThat(count("stream.rows.rejected", "reason", "late")).isEqualTo(1);
    assertThat(count("query.rows.in", "query", "big")).isEqualTo(2);
    assertThat(registry.get("millrace.query.watermark.lag").timeGauge().value(SECONDS))
        .isEqualTo(8);
    assertThat(registry.get("millrace.query.state").gauge().value()).isPositive();
    assertThat(registry.get("millrace.query.waiting").tag("stream", "sales").gauge().value())
        .isEqualTo(1);
  }

  @Test
  void anOperatorIsNamedWithoutTheQuerysConstants() {
    engine.query("SELECT amount FROM sales WHERE amount = 4711");
    sales.send(new Sale(NOW, 1));
    metrics.refresh();

    assertThat(registry.get("millrace.operator.rows.out").functionCounters())
        .extracting(meter -> meter.getId().getTag("operator") + " " + meter.count())
        .containsExactlyInAnyOrder("0-Project 0.0", "1-Filter 0.0", "2-Scan 1.0");
  }

  @Test
  void metersGoWithTheirQuery() {
    Query query = engine.query("SELECT amount FROM sales");
    metrics.refresh();
    assertThat(registry.find("millrace.query.running").gauges()).hasSize(1);

    query.close();
    metrics.refresh();
    assertThat(registry.getMeters()).isNotEmpty().allMatch(m -> m.getId().getTag("query") == null);

    metrics.close();
    metrics.refresh();
    assertThat(registry.getMeters()).isEmpty();
  }

  @Test
  void manyQueriesAreCountedButNotAllNamed() {
    engine.deploy(engine.compile("SELECT amount FROM sales;".repeat(1010)));
    metrics.refresh();

    assertThat(registry.find("millrace.query.running").gauges()).hasSize(1000);
    assertThat(registry.get("millrace.engine.queries").tag("state", "running").gauge().value())
        .isEqualTo(1010);
  }

  @Test
  void namesakesAreKeptApart() {
    Program program = engine.compile("SELECT amount FROM sales");
    engine.deploy(program);
    sales.send(new Sale(NOW, 1));
    engine.deploy(program);
    metrics.refresh();

    assertThat(count("query.rows.out", "query", "q1")).isEqualTo(1);
    assertThat(count("query.rows.out", "query", "q1#2")).isZero();
  }
}
