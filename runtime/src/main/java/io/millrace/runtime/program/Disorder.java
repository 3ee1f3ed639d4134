package io.millrace.runtime.program;

import static java.util.Objects.requireNonNullElse;

import io.millrace.api.OnLate;
import io.millrace.runtime.value.Ticks;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a stream does about rows that are not in time order, beyond its lateness. Durations are
 * ticks.
 *
 * @param producerColumn the column of PER, or -1
 * @param idleAfter 0 if no producer is ever left out
 * @param maxAhead null if none was declared
 * @param maxJump 0 for no limit
 */
public record Disorder(
    int producerColumn, long idleAfter, @Nullable Long maxAhead, long maxJump, OnLate onLate) {
  public static final Disorder DEFAULT = new Disorder(-1, 0, null, 0, OnLate.REJECT);

  private static final long LIVE_MAX_AHEAD = TimeUnit.MINUTES.toNanos(5);

  /** Only rows that come as they happen are held against the clock without being asked for. */
  public long maxAhead(boolean isLive) {
    return requireNonNullElse(maxAhead, isLive ? LIVE_MAX_AHEAD : Ticks.NEVER);
  }
}
