package io.millrace.runtime.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.Predicate;

/**
 * Writes floating-point numbers with the fewest digits that read back.
 *
 * <p>Before Java 19, {@code toString} gives surplus digits for some very large and very small
 * numbers (2e23 comes out as 1.9999999999999998E23). It is used only for middling sizes; the rest
 * are found by exact arithmetic, so the text does not depend on the JDK.
 */
final class ShortestDecimal {
  private static final int MIN_PLAIN_EXPONENT = -7;
  private static final int MAX_PLAIN_EXPONENT = 20;

  private ShortestDecimal() {}

  static String of(double value) {
    String text = Double.toString(value);
    if (text.indexOf('E') < 0) {
      return withoutZeroFraction(text);
    }
    return layOut(
        Math.abs(value) >= 1e-7 && Math.abs(value) < 1e15
            ? new BigDecimal(text).stripTrailingZeros()
            : shortest(value, text, decimal -> decimal.doubleValue() == value));
  }

  static String of(float value) {
    String text = Float.toString(value);
    return text.indexOf('E') < 0
        ? withoutZeroFraction(text)
        : layOut(shortest(value, text, decimal -> decimal.floatValue() == value));
  }

  private static String withoutZeroFraction(String text) {
    return text.endsWith(".0") ? text.substring(0, text.length() - 2) : text;
  }

  /** Takes digits off a text that is known to read back, for as long as it still does. */
  private static BigDecimal shortest(double value, String text, Predicate<BigDecimal> readsBack) {
    BigDecimal exact = new BigDecimal(value);
    BigDecimal best = new BigDecimal(text).stripTrailingZeros();
    for (int digits = best.precision(); digits > 0; digits--) {
      BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (!readsBack.test(rounded)) {
        // At a power of two, more numbers round to it from above than from below.
        rounded = exact.round(new MathContext(digits, RoundingMode.UP));
        if (!readsBack.test(rounded)) {
          break;
        }
      }
      best = rounded;
    }
    return best.stripTrailingZeros();
  }

  private static String layOut(BigDecimal decimal) {
    int exponent = decimal.precision() - decimal.scale() - 1;
    return exponent >= MIN_PLAIN_EXPONENT && exponent <= MAX_PLAIN_EXPONENT
        ? decimal.toPlainString()
        : decimal.scaleByPowerOfTen(-exponent).toPlainString() + "e" + exponent;
  }
}
