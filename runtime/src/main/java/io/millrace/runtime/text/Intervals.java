package io.millrace.runtime.text;

import static io.millrace.runtime.text.Printable.quote;

import io.millrace.runtime.value.ValueException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** INTERVAL as text. Months and years have no fixed length, so they are refused. */
final class Intervals {
  private static final int MAX_LENGTH = 200;
  private static final Pattern ISO = Pattern.compile("[-+]?p.*");
  private static final Pattern TERM =
      Pattern.compile(
          "(?<sign>[-+]?)(?:(?<hours>\\d+):(?<minutes>[0-5]\\d)(?::(?<seconds>[0-5]\\d(?:\\.\\d+)?))?$"
              + "|(?<count>\\d+(?:\\.\\d+)?|\\.\\d+)\\h*(?<unit>[a-z]+),?\\h*)");

  private Intervals() {}

  /** Reads {@code 1 hour 30 minutes}, {@code PT1H30M} or {@code 01:30:00} as nanoseconds. */
  static long parse(String text) {
    String interval = text.strip().toLowerCase(Locale.ROOT);
    if (interval.isEmpty() || interval.length() > MAX_LENGTH) {
      throw malformed(text);
    }
    try {
      return ISO.matcher(interval).matches()
          ? Duration.parse(interval).toNanos()
          : sumOfTerms(interval).longValueExact();
    } catch (DateTimeParseException e) {
      throw malformed(text);
    } catch (ArithmeticException e) {
      throw new ValueException(
          quote(text) + " is not an INTERVAL, which is whole nanoseconds up to 292 years");
    }
  }

  /** ISO 8601, in hours, minutes and seconds, with one sign in front. */
  static String format(long nanos) {
    return (nanos < 0 ? "-" : "") + Duration.ofNanos(nanos).abs();
  }

  private static BigDecimal sumOfTerms(String text) {
    BigDecimal sum = BigDecimal.ZERO;
    Matcher term = TERM.matcher(text);
    for (int at = 0; at < text.length(); at = term.end()) {
      if (!term.region(at, text.length()).lookingAt()) {
        throw malformed(text);
      }
      BigDecimal nanos =
          term.group("unit") != null
              ? times(term, "count", nanosOf(term.group("unit"), text))
              : times(term, "hours", TimeUnit.HOURS.toNanos(1))
                  .add(times(term, "minutes", TimeUnit.MINUTES.toNanos(1)))
                  .add(times(term, "seconds", TimeUnit.SECONDS.toNanos(1)));
      sum = term.group("sign").equals("-") ? sum.subtract(nanos) : sum.add(nanos);
    }
    return sum;
  }

  private static BigDecimal times(Matcher term, String group, long nanos) {
    String count = term.group(group);
    return count == null ? BigDecimal.ZERO : new BigDecimal(count).multiply(new BigDecimal(nanos));
  }

  private static long nanosOf(String unit, String text) {
    return switch (unit) {
      case "ns", "nanosecond", "nanoseconds" -> 1;
      case "us", "microsecond", "microseconds" -> TimeUnit.MICROSECONDS.toNanos(1);
      case "ms", "millisecond", "milliseconds" -> TimeUnit.MILLISECONDS.toNanos(1);
      case "s", "sec", "secs", "second", "seconds" -> TimeUnit.SECONDS.toNanos(1);
      case "m", "min", "mins", "minute", "minutes" -> TimeUnit.MINUTES.toNanos(1);
      case "h", "hr", "hrs", "hour", "hours" -> TimeUnit.HOURS.toNanos(1);
      case "d", "day", "days" -> TimeUnit.DAYS.toNanos(1);
      case "w", "week", "weeks" -> TimeUnit.DAYS.toNanos(7);
      default -> throw malformed(text);
    };
  }

  private static ValueException malformed(String text) {
    return new ValueException(
        quote(text)
            + " is not an INTERVAL; write it like '5 minutes', 'PT5M' or '00:05:00',"
            + " in units from nanoseconds to weeks");
  }
}
