package io.millrace.metrics;

import static io.millrace.metrics.Series.Kind.BYTES;
import static io.millrace.metrics.Series.Kind.COUNT;
import static io.millrace.metrics.Series.Kind.LEVEL;
import static io.millrace.metrics.Series.Kind.NANOSECONDS;

import io.micrometer.core.instrument.Tags;
import io.millrace.api.Account;
import io.millrace.api.EngineStatus;
import io.millrace.api.OperatorStatus;
import io.millrace.api.QueryStatus;
import io.millrace.api.StreamStatus;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Names every figure of one status. A figure that is not known has no series. */
final class Readings {
  /** A query's meters take tens of kilobytes, and an engine can have 100,000 queries. */
  private static final int MAX_NAMED = 1000;

  private final Map<Series, Long> values = new HashMap<>();
  private final Map<Tags, Integer> namesakes = new HashMap<>();

  private Readings() {}

  static Map<Series, Long> of(EngineStatus status) {
    Readings readings = new Readings();
    status.streams().stream().limit(MAX_NAMED).forEach(readings::add);
    status.queries().stream().limit(MAX_NAMED).forEach(readings::add);
    readings.addTotals(status.queries());
    return readings.values;
  }

  private void addTotals(List<QueryStatus> queries) {
    Subject all = new Subject("engine", Tags.empty());
    for (QueryStatus.State state : QueryStatus.State.values()) {
      long count = queries.stream().filter(query -> query.state() == state).count();
      all.with("state", state.name().toLowerCase(Locale.ROOT))
          .put("queries", LEVEL, "Queries in that state", count);
    }
    all.put(
        "state",
        BYTES,
        "The estimated size of all queries' state",
        queries.stream().mapToLong(QueryStatus::stateBytes).sum());
  }

  private void add(StreamStatus stream) {
    Subject its = subject("stream", stream.name());
    Account.StreamCounts counts = stream.counts();
    its.put("rows.in", COUNT, "Rows that came in", counts.read());
    its.put("rows.out", COUNT, "Rows that went on to the queries", counts.used());
    its.put("rows.dropped", COUNT, "Rows that ON LATE DROP dropped", counts.dropped());
    Map.of("malformed", counts.malformed(), "late", counts.late(), "ahead", counts.ahead())
        .forEach((reason, rows) ->
            its.with("reason", reason).put("rows.rejected", COUNT, "Rejected rows", rows));
    its.putState(stream.stateBytes());
    its.putLag(stream.watermarkLag());
    its.put("latency", "How far the newest row is behind the clock", stream.latency());
  }

  private void add(QueryStatus query) {
    Subject its = subject("query", query.name());
    its.put(
        "running", LEVEL, "1 while it runs", query.state() == QueryStatus.State.RUNNING ? 1 : 0);
    its.put("failed", LEVEL, "1 if it has failed", query.failure() == null ? 0 : 1);
    its.put("rows.in", COUNT, "Rows that its plan has read", query.rowsIn());
    its.put("rows.out", COUNT, "Results, retractions included", query.rowsOut());
    its.put("rows.rejected", COUNT, "Rows on which an expression failed", query.rejected());
    its.putState(query.stateBytes());
    its.putLag(query.watermarkLag());
    if (query.latency() != null) {
      its.put("latency", "The median delay of a sample of results", query.latency().median());
      its.put("latency.worst", "The greatest delay in that sample", query.latency().max());
    }
    for (String input : query.inputs()) {
      boolean waits = query.waitsFor() != null && query.waitsFor().stream().equals(input);
      its.with("stream", input).put("waiting", LEVEL, "1 for its slowest input", waits ? 1 : 0);
    }
    if (query.plan() != null) {
      query.plan().all().forEach(operator -> add(operator, its.tags));
    }
  }

  /** The rest of a description quotes the query's constants, which are no business of a metric. */
  private void add(OperatorStatus operator, Tags query) {
    String label = operator.id() + "-" + operator.description().split("\\W", 2)[0];
    Subject its = new Subject("operator", query.and("operator", label));
    its.put("rows.in", COUNT, "Rows that it took", operator.rowsIn());
    its.put("rows.out", COUNT, "Rows that it gave", operator.rowsOut());
    its.put("failures", COUNT, "Failures of its expressions", operator.failures());
    its.putLag(operator.watermarkLag());
    its.put("latency", "How far the clock is past what it has due", operator.latency());
    if (operator.stateBound() != null) {
      its.putState(operator.stateBytes());
    }
  }

  /** Two deployments can have a query, or a derived stream, of one name. */
  private Subject subject(String kind, String name) {
    int count = namesakes.merge(Tags.of(kind, name), 1, Integer::sum);
    return new Subject(kind, Tags.of(kind, count == 1 ? name : name + "#" + count));
  }

  /** The engine, a stream, a query or an operator. */
  private final class Subject {
    final String kind;
    final Tags tags;

    Subject(String kind, Tags tags) {
      this.kind = kind;
      this.tags = tags;
    }

    Subject with(String key, String value) {
      return new Subject(kind, tags.and(key, value));
    }

    void put(String figure, Series.Kind unit, String description, long value) {
      values.put(new Series("millrace." + kind + "." + figure, unit, description, tags), value);
    }

    void put(String figure, String description, @Nullable Duration value) {
      if (value != null) {
        put(figure, NANOSECONDS, description, value.toNanos());
      }
    }

    void putState(long bytes) {
      put("state", BYTES, "The estimated size of its state", bytes);
    }

    void putLag(@Nullable Duration lag) {
      put("watermark.lag", "How far its watermark is behind the clock", lag);
    }
  }
}
