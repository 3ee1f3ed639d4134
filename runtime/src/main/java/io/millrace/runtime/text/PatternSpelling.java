package io.millrace.runtime.text;

import static io.millrace.runtime.text.Printable.quote;

import io.millrace.runtime.value.ValueException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@code java.time} pattern, read strictly and with English names. */
final class PatternSpelling implements Spelling {
  private static final ZonedDateTime SAMPLE =
      ZonedDateTime.of(2001, 2, 3, 16, 5, 6, 0, ZoneId.of("UTC"));

  private final DateTimeFormatter formatter;
  private final ZoneId defaultZone;

  private PatternSpelling(DateTimeFormatter formatter, ZoneId defaultZone) {
    this.formatter = formatter;
    this.defaultZone = defaultZone;
  }

  /** Refuses a pattern that cannot read what it writes, so that no row need find that out. */
  static PatternSpelling of(String pattern, ZoneId defaultZone) {
    try {
      DateTimeFormatter formatter =
          TimestampFormat.append(new DateTimeFormatterBuilder().parseCaseInsensitive(), pattern)
              .parseDefaulting(ChronoField.ERA, 1) // Strict parsing wants an era beside yyyy.
              .toFormatter(Locale.US)
              .withResolverStyle(ResolverStyle.STRICT);
      TemporalAccessor sample = formatter.parse(formatter.format(SAMPLE));
      check(sample);
      return new PatternSpelling(formatter, defaultZone);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new ValueException(
          ("FORMAT " + quote(pattern) + " cannot be used: " + e.getMessage())
              + "; write a java.time pattern such as 'dd/MM/yyyy HH:mm:ss', or one of iso,"
              + " epoch_seconds, epoch_millis, epoch_micros and epoch_nanos");
    }
  }

  private static void check(TemporalAccessor sample) {
    if (!sample.isSupported(ChronoField.YEAR) || !sample.isSupported(ChronoField.MONTH_OF_YEAR)) {
      throw new DateTimeException("it needs a year (yyyy) and a month (MM)");
    }
    boolean losesTime =
        sample.query(TemporalQueries.localTime()) == null
            && Stream.of(ChronoField.values())
                .anyMatch(field -> field.isTimeBased() && sample.isSupported(field));
    if (losesTime) {
      throw new DateTimeException("its time of day needs HH, or else hh and a");
    }
  }

  @Override
  public @Nullable ZonedDateTime written(String text) {
    try {
      TemporalAccessor parts = formatter.parse(text);
      LocalDate date = parts.query(TemporalQueries.localDate());
      LocalTime time = parts.query(TemporalQueries.localTime());
      ZoneId offset = parts.query(TemporalQueries.offset());
      ZoneId zone = offset != null ? offset : parts.query(TemporalQueries.zoneId());
      return ZonedDateTime.of(
          date != null ? date : YearMonth.from(parts).atDay(1),
          time != null ? time : LocalTime.MIDNIGHT,
          zone != null ? zone : defaultZone);
    } catch (DateTimeException e) {
      return null;
    }
  }
}
