package io.millrace.runtime.value;

import io.millrace.api.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * A DECIMAL of up to 18 digits is held as a long, without its point. A wider one is a BigDecimal at
 * the scale of its type.
 */
public final class Decimals {
  public static final int COMPACT_DIGITS = 18;

  private Decimals() {}

  public static boolean isCompact(Type type) {
    return type.precision() <= COMPACT_DIGITS;
  }

  /** Rounds half away from zero; fails if too many digits are left. */
  public static BigDecimal fit(BigDecimal value, int precision, int scale) {
    // Looked at before rounding, which would take minutes on 1e999999999 and on its inverse.
    long whole = (long) value.precision() - value.scale();
    if (value.signum() == 0 || whole < -scale) {
      return BigDecimal.valueOf(0, scale);
    }
    if (whole <= precision - scale) {
      BigDecimal rounded = value.setScale(scale, RoundingMode.HALF_UP);
      if (rounded.precision() <= precision) {
        return rounded;
      }
    }
    throw new ValueException(value + " does not fit " + Type.decimal(precision, scale));
  }

  public static long fitCompact(BigDecimal value, int precision, int scale) {
    return fit(value, precision, scale).scaleByPowerOfTen(scale).longValue();
  }

  /** The boxed carrier of a value, rounded to its type. */
  public static Object toCarrier(Type type, BigDecimal value) {
    return isCompact(type)
        ? (Object) fitCompact(value, type.precision(), type.scale())
        : fit(value, type.precision(), type.scale());
  }

  public static BigDecimal fromCarrier(Type type, Object carrier) {
    return carrier instanceof Long digits
        ? BigDecimal.valueOf(digits, type.scale())
        : (BigDecimal) carrier;
  }
}
