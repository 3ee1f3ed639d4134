package io.millrace.runtime.mapping;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Type;
import io.millrace.runtime.row.Layout;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.Carrier;
import io.millrace.runtime.value.JavaValues;
import io.millrace.runtime.value.Ticks;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns a boxed carrier into the Java type that a user asked for. */
public final class Conversions {
  private Conversions() {}

  /** Throws IllegalArgumentException if the Java type cannot hold every value of the SQL type. */
  public static UnaryOperator<@Nullable Object> to(AnnotatedType target, Type type) {
    UnaryOperator<Object> conversion = ofValues(target, type);
    boolean primitive = JavaTypes.erase(target).isPrimitive();
    return carrier -> {
      if (carrier == null && primitive) {
        throw new IllegalStateException("a " + target + " cannot hold NULL");
      }
      return carrier == null ? null : conversion.apply(carrier);
    };
  }

  private static UnaryOperator<Object> ofValues(AnnotatedType target, Type type) {
    Class<?> raw = JavaTypes.box(JavaTypes.erase(target));
    List<AnnotatedType> members = JavaTypes.members(target);
    UnaryOperator<Object> plain = carrier -> requireNonNull(JavaValues.toJava(type, carrier));
    UnaryOperator<Object> found =
        switch (type.kind()) {
          case INT, BIGINT, DECIMAL, FLOAT, DOUBLE -> number(raw, type, plain);
          case VARCHAR -> text(raw);
          case TIMESTAMP -> zoned(raw);
          case ARRAY -> members.size() == 1 ? array(raw, to(members.get(0), type.member(0))) : null;
          case MAP -> members.size() == 2 && raw == Map.class ? map(members, type) : null;
          case ROW -> raw.isRecord() ? row(raw, type) : null;
          default -> null;
        };
    if (found == null && !raw.isAssignableFrom(plainClass(type))) {
      throw new IllegalArgumentException(
          "a " + target.getType().getTypeName() + " cannot hold " + type);
    }
    return found == null ? plain : found;
  }

  private static Class<?> plainClass(Type type) {
    return switch (type.kind()) {
      case BOOLEAN, INT, BIGINT, FLOAT, DOUBLE -> JavaTypes.box(Carrier.of(type).javaType());
      case DECIMAL -> BigDecimal.class;
      case VARCHAR -> String.class;
      case VARBINARY -> byte[].class;
      case DATE -> LocalDate.class;
      case TIMESTAMP -> Instant.class;
      case INTERVAL -> Duration.class;
      case ARRAY -> List.class;
      case MAP, ROW -> Map.class;
    };
  }

  private static @Nullable UnaryOperator<Object> number(
      Class<?> raw, Type type, UnaryOperator<Object> plain) {
    if (raw == Double.class) {
      return carrier -> ((Number) plain.apply(carrier)).doubleValue();
    }
    return raw == Long.class && type.equals(Type.INT) ? n -> ((Integer) n).longValue() : null;
  }

  private static @Nullable UnaryOperator<Object> text(Class<?> raw) {
    if (raw.isEnum()) {
      Map<Object, Object> constants = new HashMap<>();
      for (Object constant : raw.getEnumConstants()) {
        constants.put(((Enum<?>) constant).name(), constant);
      }
      return name -> requireNonNull(constants.get(name), () -> raw.getName() + " has no " + name);
    }
    return raw == UUID.class ? text -> UUID.fromString((String) text) : null;
  }

  private static @Nullable UnaryOperator<Object> zoned(Class<?> raw) {
    if (raw == OffsetDateTime.class) {
      return ticks -> Ticks.toInstant((Long) ticks).atOffset(ZoneOffset.UTC);
    }
    return raw == ZonedDateTime.class
        ? ticks -> Ticks.toInstant((Long) ticks).atZone(ZoneOffset.UTC)
        : null;
  }

  private static @Nullable UnaryOperator<Object> array(
      Class<?> raw, UnaryOperator<@Nullable Object> element) {
    if (raw.isAssignableFrom(List.class)) {
      return list -> ((List<?>) list).stream().map(element).toList();
    } else if (raw == Set.class) {
      return list -> new LinkedHashSet<>(((List<?>) list).stream().map(element).toList());
    } else if (!raw.isArray()) {
      return null;
    }
    return carrier -> {
      List<?> list = (List<?>) carrier;
      Object array = Array.newInstance(raw.componentType(), list.size());
      for (int i = 0; i < list.size(); i++) {
        Array.set(array, i, element.apply(list.get(i)));
      }
      return array;
    };
  }

  private static UnaryOperator<Object> map(List<AnnotatedType> members, Type type) {
    UnaryOperator<@Nullable Object> key = to(members.get(0), type.member(0));
    UnaryOperator<@Nullable Object> value = to(members.get(1), type.member(1));
    return carrier -> {
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      ((Map<?, ?>) carrier).forEach((k, v) -> map.put(key.apply(k), value.apply(v)));
      return Collections.unmodifiableMap(map);
    };
  }

  private static UnaryOperator<Object> row(Class<?> raw, Type type) {
    Layout layout = Layout.of(type.members());
    RecordWriter<?> writer = new RecordWriter<>(raw, layout);
    return carrier -> {
      Rows row = layout.newRow();
      for (int i = 0; i < layout.cells().size(); i++) {
        layout.cell(i).set(row, 0, ((List<?>) carrier).get(i));
      }
      return writer.write(row, 0);
    };
  }
}
