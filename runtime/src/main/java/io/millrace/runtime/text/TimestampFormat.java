package io.millrace.runtime.text;

import static io.millrace.runtime.text.Printable.quote;
import static java.util.stream.Collectors.joining;

import io.millrace.runtime.value.Ticks;
import io.millrace.runtime.value.ValueException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongBiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * TIMESTAMP and DATE as text. Instances are immutable, and do not depend on the machine's locale or
 * zone.
 */
public final class TimestampFormat {
  private static final String DEFAULT = "iso";
  private static final long PER_SECOND = 1_000_000_000;
  private static final long PER_DAY = 86_400 * PER_SECOND;
  private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d+)(\\.\\d*)?");
  private static final Pattern YEAR_LAST =
      Pattern.compile("\\d\\d?([-/.])\\d\\d?\\1(\\d{4}|\\d\\d)( \\d\\d?:\\d\\d(:\\d\\d)?)?.*");

  private final List<String> formats;
  private final Spelling[] spellings;

  private TimestampFormat(List<String> formats, Spelling[] spellings) {
    this.formats = formats;
    this.spellings = spellings;
  }

  /**
   * Reads the first of the formats that fits.
   *
   * @param formats {@code java.time} patterns; {@code epoch_seconds}, {@code epoch_millis}, {@code
   *     epoch_micros} or {@code epoch_nanos}; or {@code iso}, for every unambiguous spelling, which
   *     is also what an empty list means
   * @param zone the zone of times that are written without one
   * @throws ValueException if a format is none of those
   */
  public static TimestampFormat of(List<String> formats, ZoneId zone) {
    if (formats.isEmpty()) {
      return new TimestampFormat(List.of(), unambiguous(zone));
    }
    return new TimestampFormat(
        List.copyOf(formats),
        formats.stream().flatMap(name -> spellings(name, zone)).toArray(Spelling[]::new));
  }

  /** As the builder's own method, but throws IllegalArgumentException for every wrong pattern. */
  public static DateTimeFormatterBuilder append(DateTimeFormatterBuilder builder, String pattern) {
    try {
      return builder.appendPattern(pattern);
    } catch (ClassCastException e) {
      throw new IllegalArgumentException("a number cannot come straight after one that p pads", e);
    }
  }

  private static Spelling[] unambiguous(ZoneId zone) {
    return new Spelling[] {new IsoSpelling(zone), new FreeSpelling(zone)};
  }

  private static Stream<Spelling> spellings(String format, ZoneId zone) {
    return switch (format.toLowerCase(Locale.ROOT)) {
      case DEFAULT -> Stream.of(unambiguous(zone));
      case "epoch_seconds" -> Stream.of(new EpochSpelling(PER_SECOND, zone));
      case "epoch_millis" -> Stream.of(new EpochSpelling(1_000_000, zone));
      case "epoch_micros" -> Stream.of(new EpochSpelling(1_000, zone));
      case "epoch_nanos" -> Stream.of(new EpochSpelling(1, zone));
      default -> Stream.of(PatternSpelling.of(format, zone));
    };
  }

  /**
   * The nanoseconds since 1970 UTC. Spaces around the text do not matter.
   *
   * @throws ValueException if no format fits
   */
  public long parse(CharSequence text) {
    return firstFit(text, "TIMESTAMP", Spelling::read);
  }

  /**
   * A DATE as days since 1970.
   *
   * @throws ValueException if no format fits, or the text has a time of day after midnight
   */
  public long parseDate(String text) {
    return firstFit(text, "DATE", TimestampFormat::days);
  }

  private static long days(Spelling spelling, CharSequence text) {
    ZonedDateTime time = spelling.written(text.toString());
    if (time == null) {
      return Spelling.NO_MATCH;
    }
    if (!time.isEqual(time.toLocalDate().atStartOfDay(time.getZone()))) {
      throw new ValueException("it has a time of day; use TIMESTAMP");
    }
    return Ticks.days(time.toLocalDate());
  }

  private long firstFit(
      CharSequence text, String type, ToLongBiFunction<Spelling, CharSequence> reading) {
    CharSequence time = strip(text);
    ValueException firstFault = null;
    for (Spelling spelling : spellings) {
      try {
        long value = reading.applyAsLong(spelling, time);
        if (value != Spelling.NO_MATCH) {
          return value;
        }
      } catch (ValueException e) {
        firstFault = firstFault == null ? e : firstFault;
      }
    }
    String fault = firstFault == null ? advice(time.toString()) : firstFault.getMessage();
    throw new ValueException(quote(time.toString()) + " is not a " + type + ": " + fault);
  }

  private static CharSequence strip(CharSequence text) {
    int last = text.length() - 1;
    boolean isBare =
        last >= 0
            && !Character.isWhitespace(text.charAt(0))
            && !Character.isWhitespace(text.charAt(last));
    return isBare ? text : text.toString().strip();
  }

  private String advice(String text) {
    if (!formats.isEmpty()) {
      return "it does not fit FORMAT "
          + formats.stream().map(Printable::quote).collect(joining(", "))
          + "; correct it, or add its format to the list";
    }
    Matcher number = NUMBER.matcher(text);
    if (number.matches()) {
      return "a bare number needs a format, such as FORMAT '" + likelyFormat(number.group(1)) + "'";
    }
    Matcher date = YEAR_LAST.matcher(text);
    if (date.matches()) {
      String time = date.group(3) == null ? "" : date.group(4) == null ? " H:mm" : " H:mm:ss";
      String year = "y".repeat(date.group(2).length());
      return "the order of day and month is not guessed; add FORMAT '%s' or FORMAT '%s'"
          .formatted(
              String.join(date.group(1), "d", "M", year) + time,
              String.join(date.group(1), "M", "d", year) + time);
    }
    return "write it like 2024-03-01T09:00:00Z, or add a FORMAT such as 'dd/MM/yyyy HH:mm'";
  }

  private static String likelyFormat(String digits) {
    return switch (digits.length()) {
      case 8 -> "yyyyMMdd";
      case 12, 13 -> "epoch_millis";
      case 14 -> "yyyyMMddHHmmss";
      case 15, 16 -> "epoch_micros";
      case 18, 19 -> "epoch_nanos";
      default -> "epoch_seconds";
    };
  }

  /** ISO 8601 in UTC, with as many fraction digits as the time needs. */
  public static String format(long ticks) {
    LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(ticks, PER_DAY));
    long ofDay = Math.floorMod(ticks, PER_DAY);
    int second = (int) (ofDay / PER_SECOND);
    char[] text = "0000-00-00T00:00:00.000000000Z".toCharArray();
    put(text, 4, date.getYear());
    put(text, 7, date.getMonthValue());
    put(text, 10, date.getDayOfMonth());
    put(text, 13, second / 3600);
    put(text, 16, second / 60 % 60);
    put(text, 19, second % 60);
    put(text, 29, (int) (ofDay % PER_SECOND));
    int end = 29;
    while (text[end - 1] == '0') {
      end--;
    }
    if (text[end - 1] == '.') {
      end--;
    }
    text[end] = 'Z';
    return new String(text, 0, end + 1);
  }

  private static void put(char[] text, int end, int number) {
    for (int at = end - 1, rest = number; rest > 0; at--, rest /= 10) {
      text[at] = (char) ('0' + rest % 10);
    }
  }
}
