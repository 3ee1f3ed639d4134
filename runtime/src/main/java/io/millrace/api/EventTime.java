package io.millrace.api;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Where a registered stream's rows get their time.
 *
 * @param unit what a {@code long} time counts since 1970 UTC; null where the time is an Instant
 * @param lateness how far behind the greatest time so far a row may be
 */
public record EventTime(String column, @Nullable TimeUnit unit, Duration lateness) {
  /** Checks the lateness. */
  public EventTime {
    if (lateness.isNegative()) {
      throw new IllegalArgumentException("the lateness is negative: " + lateness);
    }
  }

  /** Time from an Instant column, with rows in time order. */
  public static EventTime timeBy(String column) {
    return new EventTime(column, null, Duration.ZERO);
  }

  /** Time from a {@code long} count of units since 1970 UTC. Queries see it as a TIMESTAMP. */
  public static EventTime timeBy(String column, TimeUnit unit) {
    return new EventTime(column, unit, Duration.ZERO);
  }

  /** Lets rows come out of order, by this much at most. Results wait as long. */
  public EventTime withLateness(Duration lateness) {
    return new EventTime(column, unit, lateness);
  }
}
