package io.millrace.runtime.operator;

import io.millrace.runtime.value.Ticks;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;

/**
 * The windows of a TUMBLE or a HOP, numbered in order. Each covers [start, end), and its boundary
 * is its last tick. A bound beyond the range of time is {@link Ticks#DAWN} or {@link Ticks#NEVER}.
 *
 * <p>Where a zone skips a day, two windows can end together. Only the earlier is run, which holds
 * all the rows of the other.
 *
 * @param offset ticks; on a calendar, of local time
 */
public record Grid(Length size, Length every, long offset, ZoneId zone) implements Schedule {
  /** NANOS are ticks. DAYS, WEEKS and MONTHS follow the calendar. */
  public record Length(long count, ChronoUnit unit) {
    /** The mean, for a length on the calendar. */
    long ticks() {
      return Ticks.times(count, unit.getDuration().toNanos());
    }
  }

  private static final long SECOND = ChronoUnit.SECONDS.getDuration().toNanos();
  private static final LocalDate MONDAY = LocalDate.of(1969, 12, 29);

  /**
   * A fixed offset counts only within one step, so that no window's number is far from its time.
   */
  public Grid {
    offset = every.unit == ChronoUnit.NANOS ? Math.floorMod(offset, every.count) : offset;
  }

  public long start(long window) {
    return every.unit == ChronoUnit.NANOS
        ? ticks(window, every.count, offset, 0)
        : ticks(localStart(window), 0);
  }

  public long end(long window) {
    if (every.unit == ChronoUnit.NANOS) {
      return ticks(window, every.count, offset, size.ticks());
    }
    return size.unit == ChronoUnit.NANOS
        ? ticks(localStart(window), size.count)
        : ticks(localStart(window).plus(size.count, size.unit), 0);
  }

  long boundary(long window) {
    return Ticks.lastBefore(end(window));
  }

  /** The window that is run after this one. */
  long next(long window) {
    return every.unit != ChronoUnit.NANOS && end(window + 1) == end(window)
        ? window + 2
        : window + 1;
  }

  private LocalDate localStart(long window) {
    return (every.unit == ChronoUnit.WEEKS ? MONDAY : LocalDate.EPOCH)
        .plus(window * every.count, every.unit);
  }

  private long ticks(LocalDate day, long later) {
    Instant start = day.atStartOfDay().plusNanos(offset).atZone(zone).toInstant();
    return ticks(start.getEpochSecond(), SECOND, start.getNano(), later);
  }

  /** A sum that fits is exact even if its terms overflow; one that does not is off by 2^64. */
  private static long ticks(long count, long step, long shift, long later) {
    long wrapped = count * step + shift + later;
    double rough = (double) count * step + shift + later;
    return Math.abs(rough - wrapped) < 0x1p63 ? wrapped : rough < 0 ? Ticks.DAWN : Ticks.NEVER;
  }

  /** Within a few of the last window that starts at this time or before. */
  private long near(long time) {
    return Math.floorDiv(time, every.ticks()) - offset / every.ticks();
  }

  /** The last window that starts at this time or before. */
  public long last(long time) {
    long at = Math.min(time, Ticks.NEVER - 1);
    long window = near(at);
    while (start(window) > at) {
      window--;
    }
    while (start(window + 1) <= at) {
      window++;
    }
    return window;
  }

  /** The first window that ends after this time. It holds the time unless it is after the last. */
  public long first(long time) {
    long at = Math.min(time, Ticks.NEVER - 1);
    long window = Ticks.minus(near(at), size.ticks() / every.ticks());
    while (end(window) > at && window != Long.MIN_VALUE) {
      window--;
    }
    while (end(window) <= at) {
      window++;
    }
    return window;
  }

  @Override
  public long enter(long time) {
    return boundary(first(time));
  }

  @Override
  public long leave(long time) {
    return enter(end(last(time)));
  }

  @Override
  public boolean admits(long time) {
    return start(first(time)) <= time;
  }

  @Override
  public long sliceEnd(long time) {
    return Ticks.lastBefore(Math.min(end(first(time)), start(last(time) + 1)));
  }
}
