package io.millrace.runtime.operator;

import io.millrace.runtime.value.Ticks;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;

/**
 * The windows of a TUMBLE or a HOP, numbered from the one that starts in 1970. Each covers [start,
 * end), and its boundary is its last tick. Later windows start later and end later.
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

  private static final LocalDate MONDAY = LocalDate.of(1969, 12, 29);

  public long start(long window) {
    return every.unit == ChronoUnit.NANOS
        ? move(Ticks.times(window, every.count), offset)
        : toTicks(localStart(window));
  }

  public long end(long window) {
    if (size.unit != ChronoUnit.NANOS && every.unit != ChronoUnit.NANOS) {
      return toTicks(localStart(window).plus(size.count, size.unit));
    }
    return Ticks.plus(start(window), size.ticks());
  }

  private LocalDate localStart(long window) {
    return (every.unit == ChronoUnit.WEEKS ? MONDAY : LocalDate.EPOCH)
        .plus(window * every.count, every.unit);
  }

  private long toTicks(LocalDate day) {
    return Ticks.clamp(day.atStartOfDay().plusNanos(offset).atZone(zone).toInstant());
  }

  private static long move(long time, long ticks) {
    return ticks < 0 ? Ticks.minus(time, -ticks) : Ticks.plus(time, ticks);
  }

  /** The last window that starts at this time or before. */
  public long last(long time) {
    long window = Math.floorDiv(move(time, -offset), every.ticks());
    while (start(window) > time) {
      window--;
    }
    while (start(window + 1) <= time && start(window + 1) != Ticks.NEVER) {
      window++;
    }
    return window;
  }

  /** The first window that ends after this time. It holds the time unless it is after the last. */
  public long first(long time) {
    long window = last(Ticks.minus(time, size.ticks()));
    while (end(window) > time && start(window) != Ticks.DAWN) {
      window--;
    }
    while (end(window) <= time && end(window) != Ticks.NEVER) {
      window++;
    }
    return window;
  }

  @Override
  public long enter(long time) {
    return end(first(time)) - 1;
  }

  @Override
  public long leave(long time) {
    return end(last(time) + 1) - 1;
  }

  @Override
  public boolean admits(long time) {
    return start(first(time)) <= time;
  }

  @Override
  public long sliceEnd(long time) {
    return Math.min(end(first(time)), start(last(time) + 1)) - 1;
  }
}
