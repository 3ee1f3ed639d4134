package io.millrace.runtime.function.scalar;

import io.millrace.api.Type;
import io.millrace.runtime.function.DecimalResult;
import io.millrace.runtime.function.DecimalResult.Rule;
import io.millrace.runtime.function.ScalarFunction;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Operators on DECIMAL. The caller rounds each result to its type, and fails if it overflows. */
public final class DecimalArithmetic {
  private DecimalArithmetic() {}

  @ScalarFunction("+")
  @DecimalResult(Rule.ADDITION)
  public static BigDecimal add(BigDecimal a, BigDecimal b) {
    return a.add(b);
  }

  @ScalarFunction("-")
  @DecimalResult(Rule.ADDITION)
  public static BigDecimal subtract(BigDecimal a, BigDecimal b) {
    return a.subtract(b);
  }

  @ScalarFunction("*")
  @DecimalResult(Rule.PRODUCT)
  public static BigDecimal multiply(BigDecimal a, BigDecimal b) {
    return a.multiply(b);
  }

  /** Cut off one place past the greatest scale, so that the caller's rounding is the only one. */
  @ScalarFunction("/")
  @DecimalResult(Rule.QUOTIENT)
  public static BigDecimal divide(BigDecimal a, BigDecimal b) {
    return a.divide(divisor(b), Type.MAX_PRECISION + 1, RoundingMode.DOWN);
  }

  @ScalarFunction({"%", "mod"})
  @DecimalResult(Rule.ADDITION)
  public static BigDecimal remainder(BigDecimal a, BigDecimal b) {
    return a.subtract(quotient(a, b).multiply(b));
  }

  @ScalarFunction(value = "div", doc = "The quotient, without its fraction.")
  @DecimalResult(Rule.QUOTIENT)
  public static BigDecimal quotient(BigDecimal a, BigDecimal b) {
    return a.divide(divisor(b), 0, RoundingMode.DOWN);
  }

  @ScalarFunction(value = "negate", neverFails = true)
  @DecimalResult(Rule.SAME)
  public static BigDecimal negate(BigDecimal x) {
    return x.negate();
  }

  private static BigDecimal divisor(BigDecimal value) {
    if (value.signum() == 0) {
      throw Failures.divisionByZero();
    }
    return value;
  }
}
