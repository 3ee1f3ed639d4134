package io.millrace.runtime.engine;

import io.millrace.api.Change;
import io.millrace.api.Column;
import io.millrace.api.Interval;
import io.millrace.api.Query;
import io.millrace.api.QueryStatus;
import io.millrace.api.Row;
import io.millrace.api.Subscription;
import io.millrace.api.Wait;
import io.millrace.runtime.mapping.RecordWriter;
import io.millrace.runtime.value.Ticks;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import java.util.function.Function;

/** What users hold of a running query. */
final class LocalQuery implements Query {
  private volatile RunningQuery running;
  private final Gate gate;
  private final Runnable onClose;

  LocalQuery(RunningQuery running, Gate gate, Runnable onClose) {
    this.running = running;
    this.gate = gate;
    this.onClose = onClose;
  }

  @Override
  public String name() {
    return running().definition.name();
  }

  @Override
  public List<Column> columns() {
    return running().definition.columns();
  }

  @Override
  public boolean isChangelog() {
    return running().definition.isChangelog();
  }

  @Override
  public <T> Subscription subscribe(Class<T> type, Consumer<? super T> listener) {
    Function<ResultRow, T> convert = streamConverter(type, "subscribeToChanges");
    return add(row -> listener.accept(convert.apply(row)));
  }

  @Override
  public <T> Flow.Publisher<T> publisher(Class<T> type) {
    return Outflow.publisher(this::running, streamConverter(type, "changePublisher"), gate);
  }

  @Override
  public <T> Flow.Publisher<Change<T>> changePublisher(Class<T> type) {
    return Outflow.publisher(this::running, changeConverter(type), gate);
  }

  @Override
  public <T> Subscription subscribeToChanges(Class<T> type, Consumer<? super Change<T>> listener) {
    Function<ResultRow, Change<T>> convert = changeConverter(type);
    return add(row -> listener.accept(convert.apply(row)));
  }

  @Override
  public <T> Subscription subscribeToIntervals(
      Class<T> type, Consumer<? super Interval<T>> listener) {
    Function<ResultRow, T> convert = converter(type);
    Lifespans.Listener intervals =
        (row, end) ->
            listener.accept(
                new Interval<>(
                    row.time(),
                    end == Ticks.NEVER ? null : Ticks.toInstant(end),
                    convert.apply(row)));
    if (!isChangelog()) {
      return add(row -> intervals.accept(row, Ticks.plus(row.timeNanos(), 1)));
    }
    gate.run(() -> {
      requireRunning();
      running().results.addForIntervals(intervals);
    });
    return () -> gate.run(() -> running().results.removeForIntervals(intervals));
  }

  @Override
  public Optional<Wait> waitsFor() {
    return gate.call(() -> running().waitsFor());
  }

  @Override
  public QueryStatus status() {
    return gate.call(() -> running().status());
  }

  @Override
  public Subscription subscribeToReusedRow(Consumer<? super Row> listener) {
    return add(listener::accept);
  }

  @Override
  public <T> List<T> snapshot(Class<T> type) {
    return gate.call(() -> running().results.present()).stream().map(converter(type)).toList();
  }

  private <T> Function<ResultRow, T> streamConverter(Class<T> type, String callForChanges) {
    if (isChangelog()) {
      throw new IllegalStateException(
          "query %s gives a changelog, whose rows can be retracted: call %s, or wrap the query in"
                  .formatted(name(), callForChanges)
              + " ISTREAM(...) or RSTREAM(...)");
    }
    return converter(type);
  }

  private <T> Function<ResultRow, Change<T>> changeConverter(Class<T> type) {
    Function<ResultRow, T> convert = converter(type);
    return row -> new Change<>(row.time(), row.isRetraction(), convert.apply(row));
  }

  private <T> Function<ResultRow, T> converter(Class<T> type) {
    if (type == Row.class) {
      return row -> type.cast(row.copy());
    }
    RecordWriter<T> writer = new RecordWriter<>(type, running().results.layout);
    return row -> row.write(writer);
  }

  private Subscription add(Results.Listener listener) {
    gate.run(() -> {
      requireRunning();
      running().results.add(listener);
    });
    return () -> gate.run(() -> running().results.remove(listener));
  }

  /** An edit may have put another in its place. */
  private RunningQuery running() {
    RunningQuery latest = running.latest();
    running = latest;
    return latest;
  }

  private void requireRunning() {
    if (!running().isRunning()) {
      throw new IllegalStateException("query " + name() + " has stopped", running().fault());
    }
  }

  @Override
  public void close() {
    gate.run(onClose);
  }
}
