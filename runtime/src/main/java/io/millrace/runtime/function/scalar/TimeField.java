package io.millrace.runtime.function.scalar;

import static io.millrace.runtime.text.Printable.quote;

import io.millrace.runtime.function.Prepared;
import io.millrace.runtime.value.Ticks;
import io.millrace.runtime.value.ValueException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.IsoFields;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;

/** The name of a part of a time, for {@code date_part} and {@code date_trunc}. */
@Prepared
public final class TimeField {
  static final long SECOND = 1_000_000_000;
  private static final long MINUTE = 60 * SECOND;
  private static final long HOUR = 60 * MINUTE;
  private static final long DAY = 24 * HOUR;

  private enum Part {
    NANOSECOND(1),
    MICROSECOND(1_000),
    MILLISECOND(1_000_000),
    SECOND(TimeField.SECOND),
    MINUTE(TimeField.MINUTE),
    HOUR(TimeField.HOUR),
    DAY(TimeField.DAY),
    WEEK(0),
    MONTH(0),
    QUARTER(0),
    YEAR(0),
    DECADE(0),
    CENTURY(0),
    MILLENNIUM(0),
    DOW(0),
    ISODOW(0),
    DOY(0),
    ISOYEAR(0),
    EPOCH(0),
    TIMEZONE(0);

    /** Its fixed length, or 0. */
    final long ticks;

    Part(long ticks) {
      this.ticks = ticks;
    }
  }

  private final Part part;

  /** Takes any case, and the plural of a unit. */
  public TimeField(String name) {
    part =
        Stream.of(Part.values())
            .filter(p -> name.equalsIgnoreCase(p.name()) || name.equalsIgnoreCase(p + "s"))
            .findAny()
            .orElseThrow(() ->
                new ValueException(
                    quote(name)
                        + " is not a part of a time; use one of "
                        + Arrays.toString(Part.values())
                            .toLowerCase(Locale.ROOT)
                            .replaceAll("[\\[\\]]", "")));
  }

  /** The time of day needs no calendar. */
  double of(long time, ZoneId zone) {
    if (part.ticks == 0 || part.ticks == DAY) {
      return of(Ticks.toInstant(time).atZone(zone));
    }
    long second = Math.floorMod(Ticks.localSeconds(time, zone), DAY / SECOND);
    return ofInterval(second * SECOND + Math.floorMod(time, SECOND));
  }

  double of(ZonedDateTime time) {
    return switch (part) {
      case NANOSECOND, MICROSECOND, MILLISECOND, SECOND, MINUTE, HOUR ->
          ofInterval(time.toLocalTime().toNanoOfDay());
      case DAY -> time.getDayOfMonth();
      case WEEK -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case MONTH -> time.getMonthValue();
      case QUARTER -> time.get(IsoFields.QUARTER_OF_YEAR);
      case YEAR -> time.getYear();
      case DECADE -> Math.floorDiv(time.getYear(), 10);
      case CENTURY -> Math.floorDiv(time.getYear() + 99, 100);
      case MILLENNIUM -> Math.floorDiv(time.getYear() + 999, 1000);
      case DOW -> time.getDayOfWeek().getValue() % 7;
      case ISODOW -> time.getDayOfWeek().getValue();
      case DOY -> time.getDayOfYear();
      case ISOYEAR -> time.get(IsoFields.WEEK_BASED_YEAR);
      case EPOCH -> seconds(time.toEpochSecond(), time.toLocalTime().toNanoOfDay() % SECOND);
      case TIMEZONE -> time.getOffset().getTotalSeconds();
    };
  }

  /** As in PostgreSQL, the parts below a minute each hold all the seconds and their fraction. */
  double ofInterval(long ticks) {
    return switch (part) {
      case NANOSECOND, MICROSECOND, MILLISECOND, SECOND -> (double) (ticks % MINUTE) / part.ticks;
      case MINUTE -> whole(ticks % HOUR);
      case HOUR -> whole(ticks % DAY);
      case DAY -> whole(ticks);
      case EPOCH -> seconds(ticks / SECOND, ticks % SECOND);
      default -> throw new ValueException("an INTERVAL has no " + this);
    };
  }

  Instant truncate(ZonedDateTime time) {
    if (part.ticks > 0 && part.ticks < DAY) {
      return time.toInstant().minusNanos(time.toLocalTime().toNanoOfDay() % part.ticks);
    }
    return firstDay(time.toLocalDate()).atStartOfDay(time.getZone()).toInstant();
  }

  long truncateInterval(long ticks) {
    if (part.ticks == 0) {
      throw new ValueException("an INTERVAL has no " + this);
    }
    return ticks - ticks % part.ticks;
  }

  private LocalDate firstDay(LocalDate date) {
    int year = date.getYear();
    return switch (part) {
      case DAY -> date;
      case WEEK -> date.with(DayOfWeek.MONDAY);
      case MONTH -> date.withDayOfMonth(1);
      case QUARTER -> date.with(IsoFields.DAY_OF_QUARTER, 1);
      case YEAR -> date.withDayOfYear(1);
      case DECADE -> LocalDate.of(year - year % 10, 1, 1);
      case CENTURY -> LocalDate.of(year - (year - 1) % 100, 1, 1);
      case MILLENNIUM -> LocalDate.of(year - (year - 1) % 1000, 1, 1);
      default -> throw new ValueException("a time cannot be truncated to its " + this);
    };
  }

  private long whole(long ticks) {
    return ticks / part.ticks;
  }

  /** Rounds once while the nanoseconds fit a double, so that 1.1 seconds is 1.1. */
  private static double seconds(long whole, long nanos) {
    boolean fits = Math.abs(whole) < (1L << 53) / SECOND;
    return fits ? (double) (whole * SECOND + nanos) / SECOND : whole + (double) nanos / SECOND;
  }

  @Override
  public String toString() {
    return part.name().toLowerCase(Locale.ROOT);
  }
}
