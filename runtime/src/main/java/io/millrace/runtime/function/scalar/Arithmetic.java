package io.millrace.runtime.function.scalar;

import static io.millrace.runtime.function.scalar.Failures.divisionByZero;
import static io.millrace.runtime.function.scalar.Failures.overflow;

import io.millrace.runtime.function.ScalarFunction;

/** Operators on integers and floating-point numbers. An integer never wraps. */
public final class Arithmetic {
  private Arithmetic() {}

  @ScalarFunction(value = "+", doc = "Adds; an integer added to a DATE counts days.")
  public static int add(int a, int b) {
    return toInt((long) a + b);
  }

  @ScalarFunction("+")
  public static long add(long a, long b) {
    return addExact(a, b, "BIGINT");
  }

  @ScalarFunction(value = "+", neverFails = true)
  public static float add(float a, float b) {
    return a + b;
  }

  @ScalarFunction(value = "+", neverFails = true)
  public static double add(double a, double b) {
    return a + b;
  }

  @ScalarFunction(value = "-", doc = "Subtracts; two DATEs give the days between them.")
  public static int subtract(int a, int b) {
    return toInt((long) a - b);
  }

  @ScalarFunction("-")
  public static long subtract(long a, long b) {
    return subtractExact(a, b, "BIGINT");
  }

  @ScalarFunction(value = "-", neverFails = true)
  public static float subtract(float a, float b) {
    return a - b;
  }

  @ScalarFunction(value = "-", neverFails = true)
  public static double subtract(double a, double b) {
    return a - b;
  }

  @ScalarFunction(value = "*", doc = "Multiplies.")
  public static int multiply(int a, int b) {
    return toInt((long) a * b);
  }

  @ScalarFunction("*")
  public static long multiply(long a, long b) {
    return multiplyExact(a, b, "BIGINT");
  }

  @ScalarFunction(value = "*", neverFails = true)
  public static float multiply(float a, float b) {
    return a * b;
  }

  @ScalarFunction(value = "*", neverFails = true)
  public static double multiply(double a, double b) {
    return a * b;
  }

  @ScalarFunction(value = "/", doc = "Divides, toward zero for integers; fails if b is zero.")
  public static int divide(int a, int b) {
    return b == -1 ? negate(a) : a / divisor(b);
  }

  @ScalarFunction("/")
  public static long divide(long a, long b) {
    return b == -1 ? negate(a) : a / divisor(b);
  }

  @ScalarFunction("/")
  public static float divide(float a, float b) {
    return a / (float) divisor(b);
  }

  @ScalarFunction("/")
  public static double divide(double a, double b) {
    return a / divisor(b);
  }

  @ScalarFunction(
      value = {"%", "mod"},
      doc = "The remainder, with the sign of a; fails if b is zero.")
  public static int remainder(int a, int b) {
    return a % divisor(b);
  }

  @ScalarFunction({"%", "mod"})
  public static long remainder(long a, long b) {
    return a % divisor(b);
  }

  @ScalarFunction({"%", "mod"})
  public static float remainder(float a, float b) {
    return a % (float) divisor(b);
  }

  @ScalarFunction({"%", "mod"})
  public static double remainder(double a, double b) {
    return a % divisor(b);
  }

  @ScalarFunction(value = "negate", doc = "The same as `-x`.")
  public static int negate(int x) {
    return subtract(0, x);
  }

  @ScalarFunction("negate")
  public static long negate(long x) {
    return subtract(0, x);
  }

  @ScalarFunction(value = "negate", neverFails = true)
  public static float negate(float x) {
    return -x;
  }

  @ScalarFunction(value = "negate", neverFails = true)
  public static double negate(double x) {
    return -x;
  }

  static int toInt(long value) {
    if (value != (int) value) {
      throw overflow("INT");
    }
    return (int) value;
  }

  static long addExact(long a, long b, String type) {
    long sum = a + b;
    if (((a ^ sum) & (b ^ sum)) < 0) {
      throw overflow(type);
    }
    return sum;
  }

  static long subtractExact(long a, long b, String type) {
    long difference = a - b;
    if (((a ^ b) & (a ^ difference)) < 0) {
      throw overflow(type);
    }
    return difference;
  }

  static long multiplyExact(long a, long b, String type) {
    long product = a * b;
    if (Math.multiplyHigh(a, b) != product >> 63) {
      throw overflow(type);
    }
    return product;
  }

  private static int divisor(int value) {
    if (value == 0) {
      throw divisionByZero();
    }
    return value;
  }

  static long divisor(long value) {
    if (value == 0) {
      throw divisionByZero();
    }
    return value;
  }

  static double divisor(double value) {
    if (value == 0) {
      throw divisionByZero();
    }
    return value;
  }
}
