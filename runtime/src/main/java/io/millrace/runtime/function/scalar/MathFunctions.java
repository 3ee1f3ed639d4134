package io.millrace.runtime.function.scalar;

import static io.millrace.runtime.function.scalar.Failures.require;

import io.millrace.runtime.function.DecimalResult;
import io.millrace.runtime.function.DecimalResult.Rule;
import io.millrace.runtime.function.ScalarFunction;
import java.math.BigDecimal;

/** Mathematics. An argument outside a function's domain fails; NaN gives NaN. */
public final class MathFunctions {
  private MathFunctions() {}

  @ScalarFunction(value = "abs", doc = "The value without its sign.")
  public static int abs(int x) {
    return x < 0 ? Arithmetic.negate(x) : x;
  }

  @ScalarFunction("abs")
  public static long abs(long x) {
    return x < 0 ? Arithmetic.negate(x) : x;
  }

  @ScalarFunction(value = "abs", neverFails = true)
  @DecimalResult(Rule.SAME)
  public static BigDecimal abs(BigDecimal x) {
    return x.abs();
  }

  @ScalarFunction(value = "abs", neverFails = true)
  public static float abs(float x) {
    return Math.abs(x);
  }

  @ScalarFunction(value = "abs", neverFails = true)
  public static double abs(double x) {
    return Math.abs(x);
  }

  @ScalarFunction(
      value = "sign",
      doc = "-1, 0 or 1, as x is negative, zero or positive.",
      neverFails = true)
  public static int sign(long x) {
    return Long.signum(x);
  }

  @ScalarFunction(value = "sign", neverFails = true)
  public static int sign(BigDecimal x) {
    return x.signum();
  }

  @ScalarFunction(value = "sign", neverFails = true)
  public static double sign(double x) {
    return Math.signum(x) + 0.0;
  }

  @ScalarFunction("div")
  public static long div(long a, long b) {
    return Arithmetic.divide(a, b);
  }

  @ScalarFunction(value = "gcd", doc = "The greatest common divisor.")
  public static long gcd(long a, long b) {
    return b == 0 ? abs(a) : gcd(b, a % b);
  }

  @ScalarFunction(value = "lcm", doc = "The least common multiple.")
  public static long lcm(long a, long b) {
    return a == 0 || b == 0 ? 0 : abs(Arithmetic.multiply(a / gcd(a, b), b));
  }

  @ScalarFunction(value = "sqrt", doc = "The square root; fails on a negative number.")
  public static double sqrt(double x) {
    require(!(x < 0), "a negative number has no square root");
    return Math.sqrt(x);
  }

  @ScalarFunction(value = "cbrt", doc = "The cube root.", neverFails = true)
  public static double cbrt(double x) {
    return Math.cbrt(x);
  }

  @ScalarFunction(
      value = {"power", "pow"},
      doc = "The base raised to the exponent.")
  public static double power(double base, double exponent) {
    require(!(base == 0 && exponent < 0), "zero has no negative power");
    require(
        !(base < 0 && Math.floor(exponent) < exponent),
        "a negative number has no fractional power");
    boolean isOne = base == 1 || (base == -1 && Double.isInfinite(exponent));
    return isOne ? 1 : Math.pow(base, exponent);
  }

  @ScalarFunction(value = "exp", doc = "The number e raised to x.", neverFails = true)
  public static double exp(double x) {
    return Math.exp(x);
  }

  @ScalarFunction(value = "ln", doc = "The natural logarithm; fails unless x is positive.")
  public static double ln(double x) {
    return Math.log(positive(x));
  }

  @ScalarFunction(
      value = {"log", "log10"},
      doc = "The logarithm, to base 10 unless one is given; fails unless x is positive.")
  public static double log10(double x) {
    return Math.log10(positive(x));
  }

  /** Exact at the powers of the base, where the quotient of two logarithms may not be. */
  @ScalarFunction("log")
  public static double log(double base, double x) {
    double quotient = Arithmetic.divide(ln(x), ln(base));
    double whole = Math.rint(quotient);
    return Math.pow(base, whole) == x ? whole + 0.0 : quotient;
  }

  @ScalarFunction(value = "log2", doc = "The logarithm to base 2; fails unless x is positive.")
  public static double log2(double x) {
    return log(2, x);
  }

  @ScalarFunction(value = "pi", doc = "The number π.", neverFails = true)
  public static double pi() {
    return Math.PI;
  }

  @ScalarFunction(value = "degrees", doc = "An angle in degrees.", neverFails = true)
  public static double degrees(double radians) {
    return Math.toDegrees(radians);
  }

  @ScalarFunction(value = "radians", doc = "An angle in radians.", neverFails = true)
  public static double radians(double degrees) {
    return Math.toRadians(degrees);
  }

  @ScalarFunction(value = "sin", doc = "The sine.")
  public static double sin(double radians) {
    return Math.sin(angle(radians));
  }

  @ScalarFunction(value = "cos", doc = "The cosine.")
  public static double cos(double radians) {
    return Math.cos(angle(radians));
  }

  @ScalarFunction(value = "tan", doc = "The tangent.")
  public static double tan(double radians) {
    return Math.tan(angle(radians));
  }

  @ScalarFunction(value = "cot", doc = "The cotangent.")
  public static double cot(double radians) {
    return 1 / tan(radians);
  }

  @ScalarFunction(value = "asin", doc = "The inverse sine, in radians; fails outside -1 to 1.")
  public static double asin(double x) {
    return Math.asin(ratio(x));
  }

  @ScalarFunction(value = "acos", doc = "The inverse cosine, in radians; fails outside -1 to 1.")
  public static double acos(double x) {
    return Math.acos(ratio(x));
  }

  @ScalarFunction(value = "atan", doc = "The inverse tangent, in radians.", neverFails = true)
  public static double atan(double x) {
    return Math.atan(x);
  }

  @ScalarFunction(
      value = "atan2",
      doc = "The angle of the point (x, y), in radians.",
      neverFails = true)
  public static double atan2(double y, double x) {
    // Adding zero turns -0 into 0: equal arguments must give equal results.
    return Math.atan2(y + 0.0, x + 0.0);
  }

  @ScalarFunction(value = "sinh", doc = "The hyperbolic sine.", neverFails = true)
  public static double sinh(double x) {
    return Math.sinh(x);
  }

  @ScalarFunction(value = "cosh", doc = "The hyperbolic cosine.", neverFails = true)
  public static double cosh(double x) {
    return Math.cosh(x);
  }

  @ScalarFunction(value = "tanh", doc = "The hyperbolic tangent.", neverFails = true)
  public static double tanh(double x) {
    return Math.tanh(x);
  }

  @ScalarFunction(value = "isnan", doc = "Whether x is NaN.", neverFails = true)
  public static boolean isNan(double x) {
    return Double.isNaN(x);
  }

  @ScalarFunction(
      value = "isfinite",
      doc = "Whether x is neither NaN nor an infinity.",
      neverFails = true)
  public static boolean isFinite(double x) {
    return Double.isFinite(x);
  }

  @ScalarFunction(
      value = "width_bucket",
      doc =
          "Which of count equal buckets x is in, from 1; 0 before low, and count + 1 from high on.")
  public static long widthBucket(double x, double low, double high, long count) {
    require(count > 0, "the count of buckets must be positive");
    require(!Double.isNaN(x), "NaN is in no bucket");
    require(Double.isFinite(high - low) && low != high, "the bounds must be finite and differ");
    if (low < high ? x < low : x > low) {
      return 0;
    } else if (low < high ? x >= high : x <= high) {
      return Arithmetic.add(count, 1);
    }
    return Math.min((long) (count * ((x - low) / (high - low))), count - 1) + 1;
  }

  private static double positive(double x) {
    require(!(x <= 0), "only a positive number has a logarithm");
    return x;
  }

  private static double angle(double radians) {
    require(!Double.isInfinite(radians), "an angle must be finite");
    return radians + 0.0;
  }

  private static double ratio(double x) {
    require(!(Math.abs(x) > 1), "a sine or cosine must be from -1 to 1");
    return x;
  }
}
