package io.millrace.runtime.value;

import io.millrace.api.Type;
import java.util.Arrays;

/** The Java type that carries a SQL type. In a row, a primitive takes one word. */
public enum Carrier {
  BOOLEAN(boolean.class),
  INT(int.class),
  LONG(long.class),
  /** Its word holds the bits of the equal double. */
  FLOAT(float.class),
  DOUBLE(double.class),
  REFERENCE(Object.class);

  private final Class<?> javaType;

  Carrier(Class<?> javaType) {
    this.javaType = javaType;
  }

  public static Carrier of(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> BOOLEAN;
      case INT -> INT;
      case BIGINT, DATE, TIMESTAMP, INTERVAL -> LONG;
      case DECIMAL -> Decimals.isCompact(type) ? LONG : REFERENCE;
      case FLOAT -> FLOAT;
      case DOUBLE -> DOUBLE;
      case VARCHAR, VARBINARY, ARRAY, MAP, ROW -> REFERENCE;
    };
  }

  public static Carrier ofJava(Class<?> type) {
    return Arrays.stream(values()).filter(c -> c.javaType == type).findAny().orElse(REFERENCE);
  }

  public Class<?> javaType() {
    return javaType;
  }

  public Object box(long word) {
    return switch (this) {
      case BOOLEAN -> word != 0;
      case INT -> (int) word;
      case LONG -> word;
      case FLOAT -> (float) Double.longBitsToDouble(word);
      case DOUBLE -> Double.longBitsToDouble(word);
      case REFERENCE -> throw new IllegalStateException("a reference has no word");
    };
  }

  public long word(Object boxed) {
    return switch (this) {
      case BOOLEAN -> (Boolean) boxed ? 1 : 0;
      case INT, LONG -> ((Number) boxed).longValue();
      case FLOAT, DOUBLE -> Double.doubleToRawLongBits(((Number) boxed).doubleValue());
      case REFERENCE -> throw new IllegalStateException("a reference has no word");
    };
  }
}
