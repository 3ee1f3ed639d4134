package io.millrace.runtime.value;

import io.millrace.api.Type;
import io.millrace.api.Type.Kind;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Converts between boxed carriers and the values that users see. Those are boxed primitives,
 * String, {@code byte[]}, BigDecimal, LocalDate, Instant, Duration, List and Map; a ROW is a Map by
 * field name. A value is never bent to fit.
 */
public final class JavaValues {
  private JavaValues() {}

  public static @Nullable Object toJava(Type type, @Nullable Object carrier) {
    if (carrier == null) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN, INT, BIGINT, FLOAT, DOUBLE, VARCHAR -> carrier;
      case DECIMAL -> Decimals.fromCarrier(type, carrier);
      case VARBINARY -> Binary.toBytes((String) carrier);
      case DATE -> LocalDate.ofEpochDay((Long) carrier);
      case TIMESTAMP -> Ticks.toInstant((Long) carrier);
      case INTERVAL -> Duration.ofNanos((Long) carrier);
      case ARRAY -> ((List<?>) carrier).stream().map(e -> toJava(type.member(0), e)).toList();
      case MAP, ROW -> Collections.unmodifiableMap(toJavaMap(type, carrier));
    };
  }

  private static Map<@Nullable Object, @Nullable Object> toJavaMap(Type type, Object carrier) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    if (carrier instanceof List<?> fields) {
      for (int i = 0; i < fields.size(); i++) {
        map.put(type.members().get(i).name(), toJava(type.member(i), fields.get(i)));
      }
    } else {
      ((Map<?, ?>) carrier)
          .forEach((k, v) -> map.put(toJava(type.member(0), k), toJava(type.member(1), v)));
    }
    return map;
  }

  /**
   * Also takes any Number that fits, enums, zoned times, arrays, and records or Lists for a ROW.
   */
  public static @Nullable Object toCarrier(Type type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    Object carrier;
    try {
      carrier =
          switch (type.kind()) {
            case BOOLEAN -> value instanceof Boolean ? value : null;
            case INT, BIGINT, DECIMAL, FLOAT, DOUBLE ->
                value instanceof Number number ? number(type, number) : null;
            case VARCHAR -> text(value);
            case VARBINARY -> value instanceof byte[] bytes ? Binary.of(bytes) : null;
            case DATE -> value instanceof LocalDate date ? Ticks.days(date) : null;
            case TIMESTAMP -> timestamp(value);
            case INTERVAL -> value instanceof Duration duration ? duration.toNanos() : null;
            case ARRAY -> array(type.member(0), value);
            case MAP -> value instanceof Map<?, ?> map ? map(type, map) : null;
            case ROW -> row(type, value);
          };
    } catch (ArithmeticException | NumberFormatException e) {
      throw new ValueException(value + " does not fit " + type);
    }
    if (carrier == null) {
      throw new ValueException("a " + value.getClass().getSimpleName() + " does not fit " + type);
    }
    return carrier;
  }

  private static Object number(Type type, Number number) {
    boolean isLong = number instanceof Long || number instanceof Integer;
    switch (type.kind()) {
      case DOUBLE -> {
        return number.doubleValue();
      }
      case FLOAT -> {
        if (Float.isInfinite(number.floatValue()) && Double.isFinite(number.doubleValue())) {
          throw new ArithmeticException();
        }
        return number.floatValue();
      }
      case DECIMAL -> {
        BigDecimal exact = exact(number);
        if (exact.scale() > type.scale() && exact.stripTrailingZeros().scale() > type.scale()) {
          throw new ArithmeticException();
        }
        return Decimals.toCarrier(type, exact);
      }
      default -> {}
    }
    long whole = isLong ? number.longValue() : exact(number).longValueExact();
    return type.kind() == Kind.INT ? (Object) Math.toIntExact(whole) : (Object) whole;
  }

  private static BigDecimal exact(Number number) {
    return number instanceof BigDecimal exact ? exact : new BigDecimal(number.toString());
  }

  private static @Nullable String text(Object value) {
    if (value instanceof Enum<?> constant) {
      return constant.name();
    }
    boolean isText =
        value instanceof CharSequence || value instanceof Character || value instanceof UUID;
    return isText ? value.toString() : null;
  }

  private static @Nullable Long timestamp(Object value) {
    return value instanceof TemporalAccessor time && time.isSupported(ChronoField.INSTANT_SECONDS)
        ? Ticks.of(Instant.from(time))
        : null;
  }

  private static @Nullable Object array(Type element, Object value) {
    @Nullable Object[] elements;
    if (value instanceof Collection<?> collection) {
      elements = collection.toArray();
    } else if (value.getClass().isArray()) {
      elements = new Object[Array.getLength(value)];
      Arrays.setAll(elements, i -> Array.get(value, i));
    } else {
      return null;
    }
    Arrays.setAll(elements, i -> toCarrier(element, elements[i]));
    return Nested.list(elements);
  }

  private static Object map(Type type, Map<?, ?> map) {
    List<@Nullable Object> entries = new ArrayList<>();
    map.forEach((key, value) -> {
      entries.add(toCarrier(type.member(0), key));
      entries.add(toCarrier(type.member(1), value));
    });
    return Nested.map(entries.toArray());
  }

  private static @Nullable Object row(Type type, Object value) {
    @Nullable Object[] fields = new Object[type.members().size()];
    for (int i = 0; i < fields.length; i++) {
      String name = type.members().get(i).name();
      if (value instanceof List<?> list && list.size() == fields.length) {
        fields[i] = toCarrier(type.member(i), list.get(i));
      } else if (value instanceof Map<?, ?> map) {
        fields[i] = toCarrier(type.member(i), Properties.get(map, name));
      } else if (Properties.of(value.getClass()).getter(name) != null) {
        fields[i] = toCarrier(type.member(i), Properties.of(value.getClass()).get(value, name));
      } else {
        return null;
      }
    }
    return Nested.list(fields);
  }
}
