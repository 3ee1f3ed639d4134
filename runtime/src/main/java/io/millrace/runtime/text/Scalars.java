package io.millrace.runtime.text;

import static io.millrace.runtime.text.Printable.quote;

import io.millrace.api.Type;
import io.millrace.runtime.value.Decimals;
import io.millrace.runtime.value.ValueException;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberInput;

/**
 * Booleans and numbers as text. Spaces around a value do not matter. Text that does not fit the
 * type is refused with a {@link ValueException}, never bent.
 */
public final class Scalars {
  /** Bounds the cost of exact arithmetic, which is quadratic. A DOUBLE written in full fits. */
  private static final int MAX_LENGTH = 1100;

  private static final Pattern SEPARATED = Pattern.compile("[-+]?\\d[\\d,.'’\\h]*\\d");

  /** The powers of ten that a double holds exactly, as far as 18 digits need them. */
  private static final double[] POWERS = {
    1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17,
    1e18
  };

  private static final int SAFE_DIGITS = 18;
  private static final long NOT_PLAIN = Long.MIN_VALUE;

  private Scalars() {}

  /** Reads PostgreSQL's spellings: true, t, yes, y, on, 1 and their opposites, in any case. */
  public static boolean parseBoolean(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "on", "1" -> true;
      case "false", "f", "no", "n", "off", "0" -> false;
      default -> throw new ValueException(quote(text) + " is not a BOOLEAN; write true or false");
    };
  }

  /** Reads any decimal number whose value is an INT, such as {@code 2.0} or {@code 1e3}. */
  public static int parseInt(CharSequence text) {
    long value = parseWhole(text, "an INT");
    if (value != (int) value) {
      throw new ValueException(quote(text.toString()) + " is outside the range of INT; use BIGINT");
    }
    return (int) value;
  }

  /** Reads any decimal number whose value is a BIGINT. */
  public static long parseLong(CharSequence text) {
    return parseWhole(text, "a BIGINT");
  }

  /** Reads the nearest FLOAT to a decimal number, or NaN or an infinity. */
  public static float parseFloat(String text) {
    String number = text.strip();
    if (!isDecimal(number)) {
      return (float) parseNamed(number, "a FLOAT");
    }
    float value = Float.parseFloat(number);
    if (isOutOfRange(value, number)) {
      throw new ValueException(quote(text) + " is outside the range of FLOAT; use DOUBLE");
    }
    return value;
  }

  /** Reads the nearest DOUBLE to a decimal number, or NaN or an infinity. */
  public static double parseDouble(CharSequence text) {
    double value = plainDouble(text);
    return Double.isNaN(value) ? anyDouble(text.toString()) : value;
  }

  private static double anyDouble(String text) {
    String number = text.strip();
    if (!isDecimal(number)) {
      return parseNamed(number, "a DOUBLE");
    }
    double value = NumberInput.parseDouble(number, /* useFastParser= */ true);
    if (isOutOfRange(value, number)) {
      throw new ValueException(quote(text) + " is outside the range of DOUBLE; use VARCHAR");
    }
    return value;
  }

  public static BigDecimal parseDecimal(String text) {
    BigDecimal value = exact(text.strip());
    if (value == null) {
      throw notANumber(text.strip(), "a DECIMAL");
    }
    return value;
  }

  /** Reads a number that the DECIMAL type holds without rounding, at the scale of that type. */
  public static BigDecimal parseDecimal(String text, Type type) {
    BigDecimal value = parseDecimal(text);
    if (value.scale() > type.scale() && value.stripTrailingZeros().scale() > type.scale()) {
      throw new ValueException(quote(text) + " has more digits after its point than " + type);
    }
    if (value.signum() != 0
        && (long) value.precision() - value.scale() > type.precision() - type.scale()) {
      throw new ValueException(quote(text) + " is too large for " + type);
    }
    return Decimals.fit(value, type.precision(), type.scale());
  }

  /** The shortest text that reads back, with no exponent from 1e-7 up to 1e21. */
  public static String format(double value) {
    return ShortestDecimal.of(value);
  }

  /** The shortest text that reads back as the same FLOAT. */
  public static String format(float value) {
    return ShortestDecimal.of(value);
  }

  /** The value of a decimal number without spaces, or null for any other text. */
  static @Nullable BigDecimal exact(String number) {
    try {
      return isDecimal(number) ? new BigDecimal(number) : null;
    } catch (NumberFormatException exponentTooLarge) {
      return null;
    }
  }

  /** The value of up to 18 digits after an optional minus, or else {@link Long#MIN_VALUE}. */
  static long plainLong(CharSequence text) {
    int start = signLength(text);
    int end = text.length();
    if (end == start || end - start > SAFE_DIGITS) {
      return NOT_PLAIN;
    }
    long value = 0;
    for (int i = start; i < end; i++) {
      char c = text.charAt(i);
      if (!isDigit(c)) {
        return NOT_PLAIN;
      }
      value = value * 10 + (c - '0');
    }
    return start == 0 ? value : -value;
  }

  private static long parseWhole(CharSequence text, String type) {
    long plain = plainLong(text);
    return plain == NOT_PLAIN ? anyWhole(text.toString(), type) : plain;
  }

  private static long anyWhole(String text, String type) {
    BigDecimal value = exact(text.strip());
    if (value == null) {
      throw notANumber(text.strip(), type);
    }
    try {
      return value.longValueExact();
    } catch (ArithmeticException e) {
      boolean isWhole = value.scale() <= 0 || value.stripTrailingZeros().scale() <= 0;
      String fault = isWhole ? " is too large for " : " has a fraction, so it is not ";
      throw new ValueException(quote(text) + fault + type + "; use DOUBLE");
    }
  }

  /** The value of a few digits around a point, or else NaN. */
  private static double plainDouble(CharSequence text) {
    int start = signLength(text);
    int end = text.length();
    if (end - start > SAFE_DIGITS) {
      return Double.NaN;
    }
    long digits = 0;
    int point = -1;
    for (int i = start; i < end; i++) {
      char c = text.charAt(i);
      if (isDigit(c)) {
        digits = digits * 10 + (c - '0');
      } else if (c == '.' && point < 0 && i > start) {
        point = i;
      } else {
        return Double.NaN;
      }
    }
    if (end == start || !isExact(digits)) {
      return Double.NaN;
    }
    double value = scaled(digits, point < 0 ? 0 : end - point - 1);
    return start == 0 ? value : -value;
  }

  /** Whether a double holds this number, which is not negative. */
  public static boolean isExact(long digits) {
    return digits <= 1L << 53;
  }

  /**
   * The double nearest to exact digits of which so many, up to 18, follow the point. Both operands
   * of the division are exact, so it rounds once.
   */
  public static double scaled(long digits, int decimals) {
    return digits / POWERS[decimals];
  }

  private static int signLength(CharSequence text) {
    return text.length() > 0 && text.charAt(0) == '-' ? 1 : 0;
  }

  private static double parseNamed(String text, String type) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> throw notANumber(text, type);
    };
  }

  /** Whether a number was rounded to infinity, or to zero from something else. */
  private static boolean isOutOfRange(double value, String number) {
    if (value != 0) {
      return Double.isInfinite(value);
    }
    return number.chars().takeWhile(c -> c != 'e' && c != 'E').anyMatch(c -> c > '0');
  }

  /** Narrower than Java's own syntax, which takes {@code 1d}, hexadecimal and foreign digits. */
  private static boolean isDecimal(String text) {
    int start = afterSign(text, 0);
    int end = afterDigits(text, start);
    int digits = end - start;
    if (text.startsWith(".", end)) {
      end = afterDigits(text, end + 1);
      digits = end - start - 1;
    }
    if (text.startsWith("e", end) || text.startsWith("E", end)) {
      int exponent = afterSign(text, end + 1);
      end = afterDigits(text, exponent);
      if (end == exponent) {
        return false;
      }
    }
    return digits > 0 && end == text.length() && end <= MAX_LENGTH;
  }

  private static int afterSign(String text, int at) {
    return text.startsWith("-", at) || text.startsWith("+", at) ? at + 1 : at;
  }

  private static int afterDigits(String text, int at) {
    int end = at;
    while (end < text.length() && isDigit(text.charAt(end))) {
      end++;
    }
    return end;
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static ValueException notANumber(String text, String type) {
    String fix;
    if (text.length() > MAX_LENGTH) {
      fix = "a number has at most " + MAX_LENGTH + " characters";
    } else if (SEPARATED.matcher(text).matches()) {
      fix = "write it like 1234.5, or give a file the option decimal or grouping";
    } else {
      fix = "write a number, or use VARCHAR";
    }
    return new ValueException(quote(text) + " is not " + type + "; " + fix);
  }
}
