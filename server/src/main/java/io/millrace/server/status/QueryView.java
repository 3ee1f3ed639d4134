package io.millrace.server.status;

import static io.millrace.server.status.StreamView.seconds;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.millrace.api.Endpoint;
import io.millrace.api.OperatorStatus;
import io.millrace.api.QueryStatus;
import io.millrace.api.Wait;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A {@link QueryStatus} as the API gives it. Lists leave the plan out. */
record QueryView(
    String name,
    String application,
    String state,
    @Nullable String failure,
    boolean changelog,
    List<ColumnView> columns,
    List<String> inputs,
    @Nullable String feeds,
    @Nullable EndpointView into,
    long rowsIn,
    long rowsOut,
    long rejected,
    long stateBytes,
    @Nullable String watermark,
    @Nullable Double watermarkLagSeconds,
    @Nullable Latency latencySeconds,
    @Nullable Waiting waitsFor,
    @JsonIgnore @Nullable OperatorStatus plan) {

  record Latency(@Nullable Double median, @Nullable Double max, int samples) {}

  record Waiting(@Nullable String due, String stream, @Nullable String producer) {}

  /** Takes what the API calls each of the application's streams. */
  static QueryView of(
      String application, QueryStatus query, @Nullable Endpoint into, UnaryOperator<String> names) {
    QueryStatus.Latency latency = query.latency();
    Wait wait = query.waitsFor();
    String feeds = query.feeds() == null ? null : names.apply(query.feeds());
    return new QueryView(
        feeds == null ? query.name() : feeds,
        application,
        StreamView.word(query.state()),
        query.failure(),
        query.isChangelog(),
        ColumnView.of(query.columns()),
        query.inputs().stream().map(names).toList(),
        feeds,
        EndpointView.of(into),
        query.rowsIn(),
        query.rowsOut(),
        query.rejected(),
        query.stateBytes(),
        Objects.toString(query.watermark(), null),
        seconds(query.watermarkLag()),
        latency == null
            ? null
            : new Latency(seconds(latency.median()), seconds(latency.max()), latency.samples()),
        wait == null ? null : new Waiting(wait.due(), names.apply(wait.stream()), wait.producer()),
        query.plan());
  }
}
