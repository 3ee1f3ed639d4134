package io.millrace.runtime.function.scalar;

import static io.millrace.runtime.text.Printable.quote;

import io.millrace.runtime.function.Prepared;
import io.millrace.runtime.text.TimestampFormat;
import io.millrace.runtime.value.Ticks;
import io.millrace.runtime.value.ValueException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A {@code java.time} pattern that writes times, with English names. */
@Prepared
public final class TimePattern {
  private final DateTimeFormatter formatter;

  /** The ticks for which the text stays the same: a second, unless it shows a fraction of one. */
  private final long step;

  /** The times of a stream follow closely on one another. */
  private @Nullable Recent recent;

  private record Recent(long from, ZoneId zone, String text) {}

  public TimePattern(String pattern) {
    refuseLookalike(pattern);
    step = pattern.chars().anyMatch(letter -> "SAnN".indexOf(letter) >= 0) ? 1 : TimeField.SECOND;
    try {
      formatter =
          TimestampFormat.append(new DateTimeFormatterBuilder(), pattern).toFormatter(Locale.US);
    } catch (IllegalArgumentException e) {
      throw unusable(pattern, e.getMessage());
    }
  }

  String format(long time, ZoneId zone) {
    Recent known = recent;
    if (known == null
        || time < known.from
        || time >= Ticks.plus(known.from, step)
        || !known.zone.equals(zone)) {
      long from = Ticks.minus(time, Math.floorMod(time, step));
      known = new Recent(from, zone, format(Ticks.toInstant(time).atZone(zone)));
      recent = from == Ticks.DAWN ? null : known;
    }
    return known.text;
  }

  String format(ZonedDateTime time) {
    try {
      return formatter.format(time);
    } catch (DateTimeException e) {
      throw new ValueException("the time does not fit the pattern: " + e.getMessage());
    }
  }

  /** PostgreSQL's YYYY-MM-DD is a valid pattern here too, with another meaning. */
  static void refuseLookalike(String pattern) {
    String letters = pattern.replaceAll("'[^']*'", "");
    if (letters.contains("Y") && !letters.contains("w")) {
      throw unusable(pattern, "Y is the year of a week, and y the year");
    } else if (letters.contains("DD") && !letters.contains("DDD") && letters.contains("M")) {
      throw unusable(pattern, "D is the day of the year, and d of the month");
    }
  }

  private static ValueException unusable(String pattern, @Nullable String cause) {
    return new ValueException(
        quote(pattern)
            + " cannot be used: "
            + cause
            + "; write a java.time pattern such as 'yyyy-MM-dd HH:mm:ss'");
  }
}
