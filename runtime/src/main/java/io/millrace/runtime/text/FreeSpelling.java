package io.millrace.runtime.text;

import io.millrace.runtime.value.ValueException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every spelling that has one meaning: the year comes first, or the month has its English name. */
final class FreeSpelling implements Spelling {
  private static final int MAX_LENGTH = 100;

  private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,?\\h+)?";
  private static final String YEAR = "(?<year>\\d{4})";
  private static final String MONTH = "(?<month>[a-z]{3,9})\\.?";
  private static final String DAY = "(?<day>\\d\\d?)(?:st|nd|rd|th)?";
  private static final String GAP = "(?:[-/.]|[,.]?\\h+)";
  private static final String FRACTION = "(?:[.,](?<fraction>\\d{1,9})0*)?";
  private static final String CLOCK =
      "(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)" + FRACTION + ")?";
  private static final String ZONE =
      "(?:\\h*(?<half>[ap])\\.?m\\.?)?"
          + "\\h*(?<utc>z|utc?|gmt)?(?<offset>[-+]\\d\\d?(?::?\\d\\d)?)?(?:\\h+utc)?"
          + "(?:\\h*\\[?(?<region>[a-z]+/[-+\\w/]+|utc)]?)?";
  private static final String TIME = "(?:(?:[t_:]|,?\\h+(?:at\\h+)?)" + CLOCK + ZONE + ")?";

  private static final List<Pattern> LAYOUTS =
      Stream.of(
              YEAR + GAP + "(?<month>\\d\\d?|[a-z]{3,9})" + GAP + DAY + TIME,
              WEEKDAY + DAY + GAP + "?" + MONTH + GAP + "?" + YEAR + TIME,
              WEEKDAY + MONTH + GAP + DAY + GAP + YEAR + TIME,
              WEEKDAY + MONTH + GAP + DAY + "\\h+" + CLOCK + ZONE + "\\h+" + YEAR,
              (YEAR + "(?<month>\\d\\d)(?<day>\\d\\d)t(?<hour>\\d\\d):?(?<minute>\\d\\d)")
                  + ("(?::?(?<second>\\d\\d)" + FRACTION + ")?" + ZONE))
          .map(layout -> Pattern.compile(layout, Pattern.CASE_INSENSITIVE))
          .toList();

  private final ZoneId defaultZone;

  FreeSpelling(ZoneId defaultZone) {
    this.defaultZone = defaultZone;
  }

  @Override
  public @Nullable ZonedDateTime written(String text) {
    if (text.length() > MAX_LENGTH) {
      return null;
    }
    for (Pattern layout : LAYOUTS) {
      Matcher parts = layout.matcher(text);
      if (parts.matches()) {
        try {
          return ZonedDateTime.of(date(parts), time(parts), zone(parts));
        } catch (DateTimeException e) {
          throw new ValueException(String.valueOf(e.getMessage()));
        }
      }
    }
    return null;
  }

  private static LocalDate date(Matcher parts) {
    return LocalDate.of(
        number(parts.group("year")), month(parts.group("month")), number(parts.group("day")));
  }

  private static Month month(String text) {
    if (Scalars.isDigit(text.charAt(0))) {
      return Month.of(number(text));
    }
    String start = text.toUpperCase(Locale.ROOT);
    return Stream.of(Month.values())
        .filter(month -> month.name().startsWith(start))
        .findFirst()
        .orElseThrow(() -> new DateTimeException(text + " is not the English name of a month"));
  }

  private static LocalTime time(Matcher parts) {
    int hour = number(parts.group("hour"));
    String half = parts.group("half");
    if (half != null) {
      if (hour < 1 || hour > 12) {
        throw new DateTimeException("with AM or PM, the hour is from 1 to 12");
      }
      hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
    }
    String fraction = parts.group("fraction");
    int nano = fraction == null ? 0 : number(fraction + "0".repeat(9 - fraction.length()));
    return LocalTime.of(hour, number(parts.group("minute")), number(parts.group("second")), nano);
  }

  private ZoneId zone(Matcher parts) {
    String offset = parts.group("offset");
    if (offset != null) {
      return ZoneOffset.of(
          offset.indexOf(':') == 2 ? offset.charAt(0) + "0" + offset.substring(1) : offset);
    }
    if (parts.group("utc") != null) {
      return ZoneOffset.UTC;
    }
    String region = parts.group("region");
    return region == null ? defaultZone : ZoneId.of(region);
  }

  private static int number(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }
}
