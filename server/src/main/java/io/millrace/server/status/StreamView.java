package io.millrace.server.status;

import io.millrace.api.Account;
import io.millrace.api.StreamStatus;
import io.millrace.runtime.program.StreamDefinition;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A {@link StreamStatus} as the API gives it. */
record StreamView(
    String name,
    String kind,
    String state,
    @Nullable EndpointView from,
    List<ColumnView> columns,
    @Nullable String timeColumn,
    long rowsIn,
    long rowsOut,
    long rejected,
    Reasons rejectedBy,
    long dropped,
    long adjusted,
    long stateBytes,
    @Nullable String watermark,
    @Nullable Double watermarkLagSeconds,
    @Nullable Double latencySeconds,
    @Nullable String slowestProducer) {

  record Reasons(long malformed, long late, long ahead) {}

  /** Takes its declaration, unless it is derived. */
  static StreamView of(String name, StreamStatus stream, @Nullable StreamDefinition declared) {
    Account.StreamCounts counts = stream.counts();
    return new StreamView(
        name,
        word(stream.kind()),
        stream.hasEnded() ? "finished" : stream.isIdle() ? "idle" : "running",
        declared == null ? null : EndpointView.of(declared.from()),
        declared == null ? ColumnView.of(stream.columns()) : ColumnView.of(declared),
        stream.timeColumn(),
        counts.read(),
        counts.used(),
        counts.rejected(),
        new Reasons(counts.malformed(), counts.late(), counts.ahead()),
        counts.dropped(),
        counts.adjusted(),
        stream.stateBytes(),
        Objects.toString(stream.watermark(), null),
        seconds(stream.watermarkLag()),
        seconds(stream.latency()),
        stream.slowestProducer());
  }

  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static @Nullable Double seconds(@Nullable Duration duration) {
    return duration == null ? null : duration.toNanos() / 1e9;
  }
}
