package io.millrace.api;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Where a registered stream's rows get their time, and what it does about disorder. Start with
 * {@link #timeBy}; the other methods give changed copies.
 *
 * @param unit what a {@code long} time counts since 1970 UTC; null where the time is an Instant
 * @param lateness how far behind the greatest time so far a row may be
 * @param producer see {@link #per}
 * @param idleAfter see {@link #withIdleAfter}; zero for never
 * @param maxAhead see {@link #withMaxAhead}; null for 5 minutes
 * @param maxJump see {@link #withMaxJump}; zero for no limit
 */
public record EventTime(
    String column,
    @Nullable TimeUnit unit,
    Duration lateness,
    @Nullable String producer,
    Duration idleAfter,
    @Nullable Duration maxAhead,
    Duration maxJump,
    OnLate onLate) {
  /** Checks that no duration is negative. */
  public EventTime {
    check("lateness", lateness);
    check("idle time", idleAfter);
    check("limit ahead of the clock", maxAhead);
    check("greatest jump", maxJump);
  }

  private static void check(String name, @Nullable Duration duration) {
    if (duration != null && duration.isNegative()) {
      throw new IllegalArgumentException("the " + name + " is negative: " + duration);
    }
  }

  /** Time from an Instant column, with rows in time order. */
  public static EventTime timeBy(String column) {
    return inOrder(column, null);
  }

  /** Time from a {@code long} count of units since 1970 UTC. Queries see it as a TIMESTAMP. */
  public static EventTime timeBy(String column, TimeUnit unit) {
    return inOrder(column, unit);
  }

  private static EventTime inOrder(String column, @Nullable TimeUnit unit) {
    return new EventTime(
        column, unit, Duration.ZERO, null, Duration.ZERO, null, Duration.ZERO, OnLate.REJECT);
  }

  /** Lets rows come out of order, by this much at most. Results wait as long. */
  public EventTime withLateness(Duration lateness) {
    return new EventTime(column, unit, lateness, producer, idleAfter, maxAhead, maxJump, onLate);
  }

  /** Keeps one watermark for each value of this column, and takes the least. */
  public EventTime per(String producer) {
    return new EventTime(column, unit, lateness, producer, idleAfter, maxAhead, maxJump, onLate);
  }

  /**
   * Leaves out a producer that has been silent for so long on the engine's clock. When all are, the
   * watermark moves with that clock.
   */
  public EventTime withIdleAfter(Duration idleAfter) {
    return new EventTime(column, unit, lateness, producer, idleAfter, maxAhead, maxJump, onLate);
  }

  /** Rejects a row that is further ahead of the engine's clock than this. */
  public EventTime withMaxAhead(Duration maxAhead) {
    return new EventTime(column, unit, lateness, producer, idleAfter, maxAhead, maxJump, onLate);
  }

  /**
   * Holds back a row that leaps further than this, until its producer's next row confirms or
   * refutes it. A refuted row goes to the rejection handler, or else to the log.
   */
  public EventTime withMaxJump(Duration maxJump) {
    return new EventTime(column, unit, lateness, producer, idleAfter, maxAhead, maxJump, onLate);
  }

  /** Says what becomes of a late row. */
  public EventTime onLate(OnLate onLate) {
    return new EventTime(column, unit, lateness, producer, idleAfter, maxAhead, maxJump, onLate);
  }
}
