package io.millrace.runtime.function;

import io.millrace.api.Type;
import io.millrace.runtime.mapping.Conversions;
import io.millrace.runtime.mapping.JavaTypes;
import io.millrace.runtime.value.Nested;
import io.millrace.runtime.value.Order;
import io.millrace.runtime.value.ValueException;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What generated code calls that is not in the list of functions. */
public final class Intrinsics {
  private Intrinsics() {}

  public static long addDigits(@SqlType("DECIMAL") long left, @SqlType("DECIMAL") long right) {
    return left + right;
  }

  public static long subtractDigits(@SqlType("DECIMAL") long left, @SqlType("DECIMAL") long right) {
    return left - right;
  }

  public static long multiplyDigits(@SqlType("DECIMAL") long left, @SqlType("DECIMAL") long right) {
    return left * right;
  }

  /** The value of a subquery, which may have one row at most. */
  public static <T> @Nullable T single(@Nullable T value, @Nullable Long rows) {
    if (rows != null && rows > 1) {
      throw new ValueException("a subquery that is used as a value has " + rows + " rows");
    }
    return value;
  }

  /** The entries of a MAP, each as a ROW of its key and value. */
  public static <K, V> List<Object> entries(Map<K, V> map) {
    return map.entrySet().stream()
        .<Object>map(e -> Nested.list(new Object[] {e.getKey(), e.getValue()}))
        .toList();
  }

  /** Numbers that sort as the value does under one key of an ORDER BY. */
  @ScalarFunction(value = "sort_key", neverFails = true)
  public static <T> List<Long> sortKey(@Nullable T value, boolean descending, boolean nullsFirst) {
    List<Long> key = new ArrayList<>();
    spell(value, key);
    key.replaceAll(part -> descending ? ~part : part);
    key.set(0, (value == null) == nullsFirst ? 0L : 1L);
    return key;
  }

  /** No value's numbers begin with those of another. */
  private static void spell(@Nullable Object value, List<Long> key) {
    key.add(value == null ? 1L : 0L);
    if (value instanceof String text) {
      text.codePoints().forEach(point -> key.add((long) point));
      key.add(-1L);
    } else if (value instanceof Collection<?> elements) {
      elements.forEach(element -> spell(element, key));
      key.add(-1L);
    } else if (value instanceof Map<?, ?> map) {
      spell(List.of(map.keySet(), map.values()), key);
    } else if (value instanceof BigDecimal wide) {
      key.add(wide.unscaledValue().shiftRight(Long.SIZE).longValue());
      key.add(wide.unscaledValue().longValue() ^ Long.MIN_VALUE);
    } else if (value instanceof Double || value instanceof Float) {
      key.add(Order.key(((Number) value).doubleValue()));
    } else if (value != null) {
      key.add(value instanceof Number whole ? whole.longValue() : value.equals(true) ? 1L : 0L);
    }
  }

  /** Turns what a user's function threw into the failure of one row. */
  public static void failed(String function, Exception thrown) {
    throw thrown instanceof ValueException own
        ? own
        : new ValueException(function + " threw " + thrown);
  }

  /** Makes the argument of a parameter of a user's method, which is given by its toString. */
  public static UnaryOperator<@Nullable Object> conversion(
      Class<?> owner, String method, int parameter, Type type) {
    Method found =
        Stream.of(owner.getMethods())
            .filter(each -> each.toString().equals(method))
            .findAny()
            .orElseThrow();
    AnnotatedType target = found.getAnnotatedParameterTypes()[parameter];
    boolean repeats = found.isVarArgs() && parameter == found.getParameterCount() - 1;
    return Conversions.to(repeats ? JavaTypes.members(target).get(0) : target, type);
  }

  /** The new time of a view's row. */
  public static @SqlType("TIMESTAMP") long timeOfRow(@SqlType("TIMESTAMP") @Nullable Long time) {
    if (time == null) {
      throw new ValueException("the time of a row cannot be NULL");
    }
    return time;
  }
}
