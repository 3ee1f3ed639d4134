package io.millrace.api;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.Flow;
import java.util.function.Consumer;

/**
 * A running query.
 *
 * <p>Listeners run on the thread that moved the query on. What a listener sends is queued until the
 * current row is done. What it throws harms no other listener and no state: it reaches the caller
 * as a {@link ListenerException} once the call's work is complete.
 *
 * <p>A result type is {@link Row}, or a record whose components name result columns.
 */
public interface Query extends AutoCloseable {
  /** The name of the query. */
  String name();

  /** The columns of its result. */
  List<Column> columns();

  /** Whether the result is a relation, given as {@code +} and {@code -} rows. */
  boolean isChangelog();

  /**
   * Listens to a stream's rows.
   *
   * @throws IllegalStateException if the result is a changelog
   */
  <T> Subscription subscribe(Class<T> type, Consumer<? super T> listener);

  /**
   * Listens to a stream or a changelog, with each row's time and sign. A changelog starts with the
   * relation's present rows.
   */
  <T> Subscription subscribeToChanges(Class<T> type, Consumer<? super Change<T>> listener);

  /**
   * Listens to lifetimes. A relation's row comes once, when it leaves, or with no end at the end of
   * input; a stream's row lasts one tick. Starts are kept from the query's first such subscription
   * on, and rows that are present then start at the relation's last change.
   *
   * @throws IllegalStateException if the query gives a stream's results early, and corrects them
   */
  <T> Subscription subscribeToIntervals(Class<T> type, Consumer<? super Interval<T>> listener);

  /**
   * Listens to a stream or a changelog without allocating. The row is one view that is reused, and
   * is valid only until the listener returns; {@link Row#copy()} keeps it.
   */
  Subscription subscribeToReusedRow(Consumer<? super Row> listener);

  /**
   * A stream's rows, for each subscriber from when it subscribes. Once one is 256 rows behind, the
   * threads that send rows wait for it, outside the engine's lock. A subscriber is completed when
   * the query finishes or is closed, and gets the fault if it fails.
   *
   * @throws IllegalStateException if the result is a changelog
   */
  <T> Flow.Publisher<T> publisher(Class<T> type);

  /** As {@link #publisher}, with the rows that {@link #subscribeToChanges} gives. */
  <T> Flow.Publisher<Change<T>> changePublisher(Class<T> type);

  /**
   * A relation's rows as of its last final instant, in the order of its {@code ORDER BY}.
   *
   * @throws IllegalStateException if the result is a stream, or if a thread-confined engine without
   *     checkpoints writes it to an endpoint
   */
  <T> List<T> snapshot(Class<T> type);

  /** What the query waits for; empty once it has finished or stopped. */
  Optional<Wait> waitsFor();

  /** Its counters and its watermark, and its plan with the counters of each operator. */
  QueryStatus status();

  /** Stops the query and frees its state. Open windows are not reported. */
  @Override
  void close();
}
