package io.millrace.runtime.function.scalar;

import static io.millrace.runtime.function.scalar.Arithmetic.addExact;
import static io.millrace.runtime.function.scalar.Arithmetic.divisor;
import static io.millrace.runtime.function.scalar.Arithmetic.multiplyExact;
import static io.millrace.runtime.function.scalar.Arithmetic.subtractExact;

import io.millrace.runtime.function.ScalarFunction;
import io.millrace.runtime.function.SqlType;
import io.millrace.runtime.value.Ticks;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.ZoneId;

/**
 * Operators on TIMESTAMP, DATE and INTERVAL. An INTERVAL is a fixed length: its day is 24 hours.
 */
public final class TimeArithmetic {
  private static final String TIMESTAMP = "TIMESTAMP";
  private static final String INTERVAL = "INTERVAL";

  /** More days or months than any DATE can move by, and few enough for java.time. */
  private static final long FAR = 10_000_000;

  private TimeArithmetic() {}

  @ScalarFunction("+")
  public static @SqlType("TIMESTAMP") long timePlusInterval(
      @SqlType("TIMESTAMP") long a, @SqlType("INTERVAL") long b) {
    return Ticks.ofCount(addExact(a, b, TIMESTAMP), 1);
  }

  @ScalarFunction("+")
  public static @SqlType("TIMESTAMP") long intervalPlusTime(
      @SqlType("INTERVAL") long a, @SqlType("TIMESTAMP") long b) {
    return timePlusInterval(b, a);
  }

  @ScalarFunction("+")
  public static @SqlType("INTERVAL") long intervalPlusInterval(
      @SqlType("INTERVAL") long a, @SqlType("INTERVAL") long b) {
    return addExact(a, b, INTERVAL);
  }

  @ScalarFunction("+")
  public static @SqlType("DATE") long datePlusDays(@SqlType("DATE") long a, long b) {
    return Ticks.days(LocalDate.ofEpochDay(a + near(b)));
  }

  @ScalarFunction("+")
  public static @SqlType("DATE") long daysPlusDate(long a, @SqlType("DATE") long b) {
    return datePlusDays(b, a);
  }

  @ScalarFunction("-")
  public static @SqlType("TIMESTAMP") long timeMinusInterval(
      @SqlType("TIMESTAMP") long a, @SqlType("INTERVAL") long b) {
    return Ticks.ofCount(subtractExact(a, b, TIMESTAMP), 1);
  }

  @ScalarFunction("-")
  public static @SqlType("INTERVAL") long timeMinusTime(
      @SqlType("TIMESTAMP") long a, @SqlType("TIMESTAMP") long b) {
    return subtractExact(a, b, INTERVAL);
  }

  @ScalarFunction("-")
  public static @SqlType("INTERVAL") long intervalMinusInterval(
      @SqlType("INTERVAL") long a, @SqlType("INTERVAL") long b) {
    return subtractExact(a, b, INTERVAL);
  }

  @ScalarFunction("-")
  public static @SqlType("DATE") long dateMinusDays(@SqlType("DATE") long a, long b) {
    return datePlusDays(a, -near(b));
  }

  @ScalarFunction(value = "-", neverFails = true)
  public static int dateMinusDate(@SqlType("DATE") long a, @SqlType("DATE") long b) {
    return (int) (a - b);
  }

  @ScalarFunction("*")
  public static @SqlType("INTERVAL") long intervalTimesInteger(
      @SqlType("INTERVAL") long a, long b) {
    return multiplyExact(a, b, INTERVAL);
  }

  @ScalarFunction("*")
  public static @SqlType("INTERVAL") long integerTimesInterval(
      long a, @SqlType("INTERVAL") long b) {
    return multiplyExact(a, b, INTERVAL);
  }

  @ScalarFunction("*")
  public static @SqlType("INTERVAL") long intervalTimesDouble(
      @SqlType("INTERVAL") long a, double b) {
    return scale(a, b, INTERVAL);
  }

  @ScalarFunction("*")
  public static @SqlType("INTERVAL") long doubleTimesInterval(
      double a, @SqlType("INTERVAL") long b) {
    return scale(b, a, INTERVAL);
  }

  @ScalarFunction("/")
  public static @SqlType("INTERVAL") long intervalOverInteger(@SqlType("INTERVAL") long a, long b) {
    return b == -1 ? negate(a) : a / divisor(b);
  }

  @ScalarFunction("/")
  public static @SqlType("INTERVAL") long intervalOverDouble(
      @SqlType("INTERVAL") long a, double b) {
    BigDecimal by = finite(divisor(b), INTERVAL);
    return RoundingFunctions.toLong(
        BigDecimal.valueOf(a).divide(by, 0, RoundingMode.HALF_UP), INTERVAL);
  }

  @ScalarFunction("/")
  public static double intervalOverInterval(
      @SqlType("INTERVAL") long a, @SqlType("INTERVAL") long b) {
    return (double) a / divisor(b);
  }

  @ScalarFunction("negate")
  public static @SqlType("INTERVAL") long negate(@SqlType("INTERVAL") long x) {
    return subtractExact(0, x, INTERVAL);
  }

  @ScalarFunction("abs")
  public static @SqlType("INTERVAL") long abs(@SqlType("INTERVAL") long x) {
    return x < 0 ? negate(x) : x;
  }

  @ScalarFunction(
      value = "add_months",
      doc = "Moves by calendar months, to the last day of a month that is too short.")
  public static @SqlType("TIMESTAMP") long addMonths(
      @SqlType("TIMESTAMP") long time, long months, ZoneId zone) {
    return Ticks.of(Ticks.toInstant(time).atZone(zone).plusMonths(near(months)).toInstant());
  }

  @ScalarFunction("add_months")
  public static @SqlType("DATE") long addMonths(@SqlType("DATE") long date, long months) {
    return Ticks.days(LocalDate.ofEpochDay(date).plusMonths(near(months)));
  }

  /** Multiplies by the factor as it is written in decimal, so that 0.1 of a year is exact. */
  static long scale(long ticks, double factor, String type) {
    return RoundingFunctions.toLong(finite(factor, type).multiply(BigDecimal.valueOf(ticks)), type);
  }

  private static BigDecimal finite(double value, String type) {
    if (!Double.isFinite(value)) {
      throw Failures.overflow(type);
    }
    return RoundingFunctions.asWritten(value);
  }

  private static long near(long count) {
    return Math.max(-FAR, Math.min(FAR, count));
  }
}
