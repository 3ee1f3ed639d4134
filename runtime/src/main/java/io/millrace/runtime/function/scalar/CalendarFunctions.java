package io.millrace.runtime.function.scalar;

import io.millrace.runtime.function.ScalarFunction;
import io.millrace.runtime.function.SqlType;
import io.millrace.runtime.text.Scalars;
import io.millrace.runtime.value.Ticks;
import io.millrace.runtime.value.ValueException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Takes times apart and puts them together, in the program's zone unless another is named. */
public final class CalendarFunctions {
  private CalendarFunctions() {}

  @ScalarFunction(
      value = "date_part",
      doc = "A part of a time, as a number; also `EXTRACT(field FROM time)`.")
  public static double part(TimeField field, @SqlType("TIMESTAMP") long time, ZoneId zone) {
    return field.of(time, zone);
  }

  @ScalarFunction("date_part")
  public static double part(TimeField field, @SqlType("TIMESTAMP") long time, NamedZone zone) {
    return part(field, time, zone.id);
  }

  @ScalarFunction("date_part")
  public static double partOfDate(TimeField field, @SqlType("DATE") long date) {
    return field.of(LocalDate.ofEpochDay(date).atStartOfDay(ZoneOffset.UTC));
  }

  @ScalarFunction("date_part")
  public static double partOfInterval(TimeField field, @SqlType("INTERVAL") long interval) {
    return field.ofInterval(interval);
  }

  @ScalarFunction(
      value = "date_trunc",
      doc =
          "The start of the unit, such as the hour or the month, that holds a time; weeks start on Monday.")
  public static @SqlType("TIMESTAMP") long truncate(
      TimeField unit, @SqlType("TIMESTAMP") long time, ZoneId zone) {
    return Ticks.of(unit.truncate(Ticks.toInstant(time).atZone(zone)));
  }

  @ScalarFunction("date_trunc")
  public static @SqlType("TIMESTAMP") long truncate(
      TimeField unit, @SqlType("TIMESTAMP") long time, NamedZone zone) {
    return truncate(unit, time, zone.id);
  }

  @ScalarFunction("date_trunc")
  public static @SqlType("INTERVAL") long truncateInterval(
      TimeField unit, @SqlType("INTERVAL") long interval) {
    return unit.truncateInterval(interval);
  }

  @ScalarFunction(
      value = "date_bin",
      doc =
          "The start of the bin that holds a time; bins are a stride long, and aligned to an origin or to 1970.")
  public static @SqlType("TIMESTAMP") long bin(
      @SqlType("INTERVAL") long stride,
      @SqlType("TIMESTAMP") long time,
      @SqlType("TIMESTAMP") long origin) {
    Failures.require(stride > 0, "the stride of date_bin must be positive");
    long past = Math.floorMod(Math.floorMod(time, stride) - Math.floorMod(origin, stride), stride);
    return TimeArithmetic.timeMinusInterval(time, past);
  }

  @ScalarFunction("date_bin")
  public static @SqlType("TIMESTAMP") long bin(
      @SqlType("INTERVAL") long stride, @SqlType("TIMESTAMP") long time) {
    return bin(stride, time, 0);
  }

  @ScalarFunction(value = "make_date", doc = "A date from its parts.")
  public static @SqlType("DATE") long makeDate(long year, long month, long day) {
    try {
      return Ticks.days(
          LocalDate.of(Math.toIntExact(year), Math.toIntExact(month), Math.toIntExact(day)));
    } catch (DateTimeException | ArithmeticException e) {
      throw new ValueException("there is no date " + year + "-" + month + "-" + day);
    }
  }

  @ScalarFunction(value = "make_timestamp", doc = "A time from its parts.")
  public static @SqlType("TIMESTAMP") long makeTimestamp(
      long year, long month, long day, long hour, long minute, double second, ZoneId zone) {
    if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || !(second >= 0 && second <= 60)) {
      throw new ValueException(
          "there is no time of day " + hour + ":" + minute + ":" + Scalars.format(second));
    }
    LocalDateTime time =
        LocalDate.ofEpochDay(makeDate(year, month, day)).atTime((int) hour, (int) minute);
    return Ticks.of(time.plusNanos(Math.round(second * TimeField.SECOND)).atZone(zone).toInstant());
  }

  @ScalarFunction(value = "to_char", doc = "A time as text, by a `java.time` pattern.")
  public static String toChar(@SqlType("TIMESTAMP") long time, TimePattern pattern, ZoneId zone) {
    return pattern.format(time, zone);
  }

  @ScalarFunction("to_char")
  public static String toChar(
      @SqlType("TIMESTAMP") long time, TimePattern pattern, NamedZone zone) {
    return toChar(time, pattern, zone.id);
  }

  @ScalarFunction("to_char")
  public static String dateToChar(@SqlType("DATE") long date, TimePattern pattern, ZoneId zone) {
    return pattern.format(LocalDate.ofEpochDay(date).atStartOfDay(zone));
  }

  @ScalarFunction(
      value = "to_timestamp",
      doc = "The time that text spells in a `FORMAT`, or that is a number of seconds after 1970.")
  public static @SqlType("TIMESTAMP") long toTimestamp(
      String text, TimeReader format, ZoneId zone) {
    return format.in(zone).parse(text);
  }

  @ScalarFunction("to_timestamp")
  public static @SqlType("TIMESTAMP") long toTimestamp(
      String text, TimeReader format, NamedZone zone) {
    return toTimestamp(text, format, zone.id);
  }

  @ScalarFunction(value = "to_date", doc = "The date that text spells in a `FORMAT`.")
  public static @SqlType("DATE") long toDate(String text, TimeReader format, ZoneId zone) {
    return format.in(zone).parseDate(text);
  }
}
