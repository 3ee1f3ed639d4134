package io.millrace.api;

import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;

/** Sends rows of one Java type into a stream. */
public interface Input<T> {
  /**
   * Sends a row. Its values are copied, so the object may be reused.
   *
   * @throws RejectedRowException if the row is malformed, late or too far ahead, unless the engine
   *     has a rejection handler; and for a late row under {@link OnLate#FAIL}
   */
  void send(T row);

  /**
   * Subscribes to a publisher, and sends its rows on its threads, asking for more as they are
   * taken. Its end is not an end of input.
   *
   * @return completes with the publisher, or with what {@link #send} throws; the latter, or
   *     cancelling it, cancels the subscription
   */
  default CompletableFuture<Void> sendAll(Flow.Publisher<? extends T> rows) {
    Inflow<T> inflow = new Inflow<>(this);
    rows.subscribe(inflow);
    return inflow.done;
  }

  /**
   * A heartbeat: promises that no row will come before this time, which makes every earlier instant
   * final. A time that the stream has passed changes nothing.
   *
   * @throws IllegalStateException if the stream has processing time
   */
  void advanceTo(Instant time);
}
