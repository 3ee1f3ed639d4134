package io.millrace.api;

import java.time.Instant;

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
   * A heartbeat: promises that no row will come before this time, which makes every earlier instant
   * final. A time that the stream has passed changes nothing.
   *
   * @throws IllegalStateException if the stream has processing time
   */
  void advanceTo(Instant time);
}
