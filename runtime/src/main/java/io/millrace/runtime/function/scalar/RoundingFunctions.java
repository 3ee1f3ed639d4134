package io.millrace.runtime.function.scalar;

import io.millrace.runtime.function.DecimalResult;
import io.millrace.runtime.function.DecimalResult.Rule;
import io.millrace.runtime.function.ScalarFunction;
import io.millrace.runtime.text.Scalars;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.stream.DoubleStream;

/** Rounding. Halves go away from zero, in every type. */
public final class RoundingFunctions {
  /** Beyond this many places, to either side, no number has a digit. */
  private static final int MAX_PLACES = 400;

  /** The powers of ten that a double holds exactly. */
  private static final double[] POWERS = DoubleStream.iterate(1, p -> p * 10).limit(23).toArray();

  private RoundingFunctions() {}

  @ScalarFunction(
      value = {"floor", "ceil", "ceiling", "round", "trunc"},
      neverFails = true)
  public static long whole(long x) {
    return x;
  }

  @ScalarFunction(
      value = "floor",
      doc = "The nearest whole number at or below x.",
      neverFails = true)
  public static double floor(double x) {
    return Math.floor(x);
  }

  @ScalarFunction("floor")
  @DecimalResult(Rule.WHOLE)
  public static BigDecimal floor(BigDecimal x) {
    return x.setScale(0, RoundingMode.FLOOR);
  }

  @ScalarFunction(
      value = {"ceil", "ceiling"},
      doc = "The nearest whole number at or above x.",
      neverFails = true)
  public static double ceil(double x) {
    return Math.ceil(x);
  }

  @ScalarFunction({"ceil", "ceiling"})
  @DecimalResult(Rule.WHOLE)
  public static BigDecimal ceil(BigDecimal x) {
    return x.setScale(0, RoundingMode.CEILING);
  }

  @ScalarFunction(
      value = "round",
      doc = "Rounds to a number of decimal places, or none; halves go away from zero.",
      neverFails = true)
  public static double round(double x) {
    double whole = trunc(x);
    return Math.abs(x - whole) >= 0.5 ? whole + Math.signum(x) : whole;
  }

  @ScalarFunction("round")
  @DecimalResult(Rule.WHOLE)
  public static BigDecimal round(BigDecimal x) {
    return x.setScale(0, RoundingMode.HALF_UP);
  }

  @ScalarFunction("round")
  public static long round(long x, long places) {
    return toPlaces(x, places, RoundingMode.HALF_UP);
  }

  @ScalarFunction(value = "round", neverFails = true)
  public static double round(double x, long places) {
    if (places >= 0 && places < POWERS.length) {
      double power = POWERS[(int) places];
      double scaled = x * power;
      double nearest = Math.rint(scaled);
      // Below 1e12 the product is off by less than 0.001, which matters only beside a half.
      if (Math.abs(scaled) < 1e12 && Math.abs(scaled - nearest) < 0.499) {
        return nearest / power;
      }
    }
    return toPlaces(x, places, RoundingMode.HALF_UP);
  }

  @ScalarFunction("round")
  @DecimalResult(Rule.ROUNDED)
  public static BigDecimal round(BigDecimal x, long places) {
    return toPlaces(x, places, RoundingMode.HALF_UP);
  }

  @ScalarFunction(
      value = "trunc",
      doc = "Cuts off after a number of decimal places, or none.",
      neverFails = true)
  public static double trunc(double x) {
    return x < 0 ? Math.ceil(x) : Math.floor(x);
  }

  @ScalarFunction("trunc")
  @DecimalResult(Rule.WHOLE)
  public static BigDecimal trunc(BigDecimal x) {
    return x.setScale(0, RoundingMode.DOWN);
  }

  @ScalarFunction(value = "trunc", neverFails = true)
  public static long trunc(long x, long places) {
    return toPlaces(x, places, RoundingMode.DOWN);
  }

  @ScalarFunction(value = "trunc", neverFails = true)
  public static double trunc(double x, long places) {
    return toPlaces(x, places, RoundingMode.DOWN);
  }

  @ScalarFunction(value = "trunc", neverFails = true)
  @DecimalResult(Rule.SAME)
  public static BigDecimal trunc(BigDecimal x, long places) {
    return toPlaces(x, places, RoundingMode.DOWN);
  }

  /** The decimal that a finite double is shown as: 2.675, where its exact value is 2.67499... */
  static BigDecimal asWritten(double x) {
    return new BigDecimal(Scalars.format(x));
  }

  private static long toPlaces(long x, long places, RoundingMode mode) {
    return places >= 0 ? x : toLong(toPlaces(BigDecimal.valueOf(x), places, mode), "BIGINT");
  }

  private static double toPlaces(double x, long places, RoundingMode mode) {
    return Double.isFinite(x) ? toPlaces(asWritten(x), places, mode).doubleValue() : x;
  }

  private static BigDecimal toPlaces(BigDecimal x, long places, RoundingMode mode) {
    return places >= x.scale() ? x : x.setScale((int) Math.max(places, -MAX_PLACES), mode);
  }

  /** Rounds to a whole number; fails if that is outside the range of a long. */
  static long toLong(BigDecimal x, String type) {
    BigInteger whole = round(x).toBigInteger();
    if (whole.bitLength() >= Long.SIZE) {
      throw Failures.overflow(type);
    }
    return whole.longValue();
  }
}
