package io.millrace.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;

/** What identifies one meter. */
record Series(String name, Kind kind, String description, Tags tags) {
  enum Kind {
    COUNT,
    LEVEL,
    BYTES,
    NANOSECONDS
  }

  /** Micrometer holds the source weakly. */
  <T> Meter register(MeterRegistry registry, T source, ToDoubleFunction<T> value) {
    return switch (kind) {
      case COUNT ->
          FunctionCounter.builder(name, source, value)
              .description(description)
              .tags(tags)
              .register(registry);
      case LEVEL, BYTES ->
          Gauge.builder(name, source, value)
              .description(description)
              .tags(tags)
              .baseUnit(kind == Kind.BYTES ? "bytes" : null)
              .register(registry);
      case NANOSECONDS ->
          TimeGauge.builder(name, source, TimeUnit.NANOSECONDS, value)
              .description(description)
              .tags(tags)
              .register(registry);
    };
  }
}
