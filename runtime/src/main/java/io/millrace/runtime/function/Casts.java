package io.millrace.runtime.function;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Type;
import io.millrace.api.Type.Kind;
import io.millrace.runtime.text.Scalars;
import io.millrace.runtime.text.Texts;
import io.millrace.runtime.value.Decimals;
import io.millrace.runtime.value.JavaValues;
import io.millrace.runtime.value.Nested;
import io.millrace.runtime.value.Ticks;
import io.millrace.runtime.value.ValueException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * CAST, on boxed carriers. As in PostgreSQL, a number is rounded to fit, and fails out of range.
 */
public final class Casts {
  private static final int INT_DIGITS = 10;
  private static final int BIGINT_DIGITS = 19;

  /** Every long up to this is a double. */
  private static final long EXACT_IN_DOUBLE = 1L << 53;

  private Casts() {}

  public static boolean exists(Type from, Type to) {
    if (to.equals(Type.VARCHAR) || (from.equals(Type.VARCHAR) && to.members().isEmpty())) {
      return true;
    } else if (from.kind() == to.kind()) {
      return from.members().size() == to.members().size()
          && IntStream.range(0, to.members().size())
              .allMatch(i -> exists(from.member(i), to.member(i)));
    }
    Set<Kind> kinds = EnumSet.of(from.kind(), to.kind());
    return EnumSet.range(Kind.INT, Kind.DOUBLE).containsAll(kinds)
        || EnumSet.range(Kind.BOOLEAN, Kind.BIGINT).containsAll(kinds)
        || EnumSet.of(Kind.DATE, Kind.TIMESTAMP).containsAll(kinds);
  }

  public static boolean canFail(Type from, Type to) {
    return !from.equals(to)
        && switch (to.kind()) {
          case VARCHAR -> false;
          case BOOLEAN, DOUBLE, DATE -> from.equals(Type.VARCHAR);
          case INT -> !from.equals(Type.BOOLEAN);
          case BIGINT -> !from.equals(Type.BOOLEAN) && !from.equals(Type.INT);
          case DECIMAL -> from.scale() > to.scale() || wholeDigits(from) > wholeDigits(to);
          default -> true;
        };
  }

  private static int wholeDigits(Type type) {
    return switch (type.kind()) {
      case INT -> INT_DIGITS;
      case BIGINT -> BIGINT_DIGITS;
      case DECIMAL -> type.precision() - type.scale();
      default -> Integer.MAX_VALUE;
    };
  }

  public static @Nullable Object cast(@Nullable Object value, Type from, Type to, ZoneId zone) {
    if (value == null || from.equals(to)) {
      return value;
    } else if (to.equals(Type.VARCHAR)) {
      return Texts.format(from, value);
    } else if (from.equals(Type.VARCHAR) && to.kind() == Kind.DECIMAL) {
      return Decimals.toCarrier(to, Scalars.parseDecimal((String) value));
    } else if (from.equals(Type.VARCHAR)) {
      return Texts.parse(to, (String) value, zone);
    }
    return switch (to.kind()) {
      case BOOLEAN -> ((Number) value).longValue() != 0;
      case INT -> toInt(whole(value, from));
      case BIGINT -> whole(value, from);
      case FLOAT, DOUBLE -> JavaValues.toCarrier(to, JavaValues.toJava(from, value));
      case DECIMAL -> Decimals.toCarrier(to, exact(value, from));
      case DATE -> toDate((Long) value, zone);
      case TIMESTAMP -> Ticks.of(LocalDate.ofEpochDay((Long) value).atStartOfDay(zone).toInstant());
      default -> nested(value, from, to, zone);
    };
  }

  /** The local date of a time. */
  public static long toDate(long time, ZoneId zone) {
    return Math.floorDiv(Ticks.localSeconds(time, zone), 24 * 60 * 60);
  }

  private static Object nested(Object value, Type from, Type to, ZoneId zone) {
    @Nullable Object[] parts =
        value instanceof Map<?, ?> map
            ? map.entrySet().stream().flatMap(e -> Stream.of(e.getKey(), e.getValue())).toArray()
            : ((List<?>) value).toArray();
    for (int i = 0; i < parts.length; i++) {
      int member = i % to.members().size();
      parts[i] = cast(parts[i], from.member(member), to.member(member), zone);
    }
    return value instanceof Map ? Nested.map(parts) : Nested.list(parts);
  }

  private static long whole(Object value, Type from) {
    return switch (from.kind()) {
      case BOOLEAN -> (Boolean) value ? 1 : 0;
      case FLOAT, DOUBLE -> toLong(((Number) value).doubleValue());
      case DECIMAL -> {
        BigDecimal rounded = exact(value, from).setScale(0, RoundingMode.HALF_UP);
        yield (Long) requireNonNull(JavaValues.toCarrier(Type.BIGINT, rounded));
      }
      default -> ((Number) value).longValue();
    };
  }

  private static BigDecimal exact(Object value, Type from) {
    return switch (from.kind()) {
      case DECIMAL -> Decimals.fromCarrier(from, value);
      case INT, BIGINT -> BigDecimal.valueOf(((Number) value).longValue());
      default -> Scalars.parseDecimal(Texts.format(from, value));
    };
  }

  public static int toInt(long value) {
    if ((int) value != value) {
      throw new ValueException(value + " does not fit INT");
    }
    return (int) value;
  }

  /** A half goes to the even neighbour. */
  public static long toLong(double value) {
    double rounded = Math.rint(value);
    if (!(rounded >= -0x1p63 && rounded < 0x1p63)) {
      throw new ValueException(Scalars.format(value) + " does not fit BIGINT");
    }
    return (long) rounded;
  }

  /** The nearest double to a compact DECIMAL; {@code unit} is 10 to the power of its scale. */
  public static double toDouble(long digits, int scale, double unit) {
    return Math.abs(digits) <= EXACT_IN_DOUBLE
        ? digits / unit
        : BigDecimal.valueOf(digits, scale).doubleValue();
  }
}
