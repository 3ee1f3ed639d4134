package io.millrace.runtime.mapping;

import static java.lang.invoke.MethodType.methodType;

import io.millrace.api.Column;
import io.millrace.api.Type;
import io.millrace.runtime.value.Properties;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedWildcardType;
import java.lang.reflect.ParameterizedType;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The SQL type of a Java type. */
public final class JavaTypes {
  /** A BigDecimal does not say its scale. */
  public static final Type BIG_DECIMAL = Type.decimal(Type.MAX_PRECISION, 10);

  private static final Map<Class<?>, Type> SCALARS =
      Map.ofEntries(
          Map.entry(Boolean.class, Type.BOOLEAN),
          Map.entry(Byte.class, Type.INT),
          Map.entry(Short.class, Type.INT),
          Map.entry(Integer.class, Type.INT),
          Map.entry(Long.class, Type.BIGINT),
          Map.entry(Float.class, Type.FLOAT),
          Map.entry(Double.class, Type.DOUBLE),
          Map.entry(BigDecimal.class, BIG_DECIMAL),
          Map.entry(String.class, Type.VARCHAR),
          Map.entry(Character.class, Type.VARCHAR),
          Map.entry(UUID.class, Type.VARCHAR),
          Map.entry(byte[].class, Type.VARBINARY),
          Map.entry(LocalDate.class, Type.DATE),
          Map.entry(Instant.class, Type.TIMESTAMP),
          Map.entry(OffsetDateTime.class, Type.TIMESTAMP),
          Map.entry(ZonedDateTime.class, Type.TIMESTAMP),
          Map.entry(Duration.class, Type.INTERVAL));

  private JavaTypes() {}

  /** Throws IllegalArgumentException if it has none. */
  public static Type of(AnnotatedType type) {
    return of(type, List.of());
  }

  /** A record's components, or a bean's getters. A primitive is NOT NULL. */
  public static List<Column> columnsOf(Class<?> type) {
    return columnsOf(type, List.of());
  }

  public static Class<?> erase(AnnotatedType type) {
    if (type instanceof AnnotatedArrayType array) {
      return erase(array.getAnnotatedGenericComponentType()).arrayType();
    } else if (type instanceof AnnotatedWildcardType wildcard) {
      return erase(wildcard.getAnnotatedUpperBounds()[0]);
    } else if (type.getType() instanceof ParameterizedType generic) {
      return (Class<?>) generic.getRawType();
    }
    return type.getType() instanceof Class<?> plain ? plain : Object.class;
  }

  public static Class<?> box(Class<?> type) {
    return methodType(type).wrap().returnType();
  }

  /** The elements of an array or a collection, or the keys and values of a map. */
  public static List<AnnotatedType> members(AnnotatedType type) {
    if (type instanceof AnnotatedArrayType array) {
      return List.of(array.getAnnotatedGenericComponentType());
    }
    return type instanceof AnnotatedParameterizedType generic
        ? List.of(generic.getAnnotatedActualTypeArguments())
        : List.of();
  }

  private static Type of(AnnotatedType type, List<Class<?>> enclosing) {
    Class<?> raw = box(erase(type));
    List<AnnotatedType> members = members(type);
    if (SCALARS.containsKey(raw)) {
      return SCALARS.get(raw);
    } else if (raw.isEnum()) {
      return Type.VARCHAR;
    } else if (members.size() == 1 && (raw.isArray() || Collection.class.isAssignableFrom(raw))) {
      return Type.array(of(members.get(0), enclosing));
    } else if (members.size() == 2 && Map.class.isAssignableFrom(raw)) {
      return Type.map(of(members.get(0), enclosing), of(members.get(1), enclosing));
    }
    return Type.row(columnsOf(raw, enclosing));
  }

  private static List<Column> columnsOf(Class<?> type, List<Class<?>> enclosing) {
    List<Properties.Getter> getters = Properties.of(type).getters();
    if (getters.isEmpty() || enclosing.contains(type)) {
      throw new IllegalArgumentException(
          type.getName() + (getters.isEmpty() ? " has no SQL type" : " contains itself"));
    }
    List<Class<?>> path = new ArrayList<>(enclosing);
    path.add(type);
    List<Column> columns = new ArrayList<>();
    for (Properties.Getter getter : getters) {
      try {
        columns.add(
            new Column(
                getter.name(), of(getter.type(), path), !erase(getter.type()).isPrimitive()));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            type.getSimpleName() + "." + getter.name() + ": " + e.getMessage(), e);
      }
    }
    return columns;
  }
}
