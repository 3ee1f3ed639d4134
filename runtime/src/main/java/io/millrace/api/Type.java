package io.millrace.api;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * A SQL type.
 *
 * @param precision the digits of a DECIMAL
 * @param scale the digits of a DECIMAL after its point
 * @param members an ARRAY's element, a MAP's key and value, or a ROW's fields
 */
public record Type(Kind kind, int precision, int scale, List<Column> members) {
  /** The most digits of a DECIMAL. */
  public static final int MAX_PRECISION = 38;

  public static final Type BOOLEAN = simple(Kind.BOOLEAN);
  public static final Type INT = simple(Kind.INT);
  public static final Type BIGINT = simple(Kind.BIGINT);
  public static final Type FLOAT = simple(Kind.FLOAT);
  public static final Type DOUBLE = simple(Kind.DOUBLE);
  public static final Type VARCHAR = simple(Kind.VARCHAR);
  public static final Type VARBINARY = simple(Kind.VARBINARY);
  public static final Type DATE = simple(Kind.DATE);
  public static final Type TIMESTAMP = simple(Kind.TIMESTAMP);
  public static final Type INTERVAL = simple(Kind.INTERVAL);

  /** The families of types. */
  public enum Kind {
    BOOLEAN,
    INT,
    BIGINT,
    DECIMAL,
    FLOAT,
    DOUBLE,
    VARCHAR,
    VARBINARY,
    DATE,
    TIMESTAMP,
    INTERVAL,
    ARRAY,
    MAP,
    ROW
  }

  /** Copies the members. */
  public Type {
    members = List.copyOf(members);
  }

  /** The type of a kind that has no precision and no members. */
  public static Type simple(Kind kind) {
    return new Type(kind, 0, 0, List.of());
  }

  /** An exact number of 1 to 38 digits, some of them after the point. */
  public static Type decimal(int precision, int scale) {
    if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
      throw new IllegalArgumentException(
          "a DECIMAL has 1 to 38 digits, and no more after its point than in all");
    }
    return new Type(Kind.DECIMAL, precision, scale, List.of());
  }

  /** A list of elements, which may be NULL. */
  public static Type array(Type element) {
    return new Type(Kind.ARRAY, 0, 0, List.of(Column.of("element", element)));
  }

  /** Values by key. A key is never NULL. */
  public static Type map(Type key, Type value) {
    return new Type(Kind.MAP, 0, 0, List.of(Column.notNull("key", key), Column.of("value", value)));
  }

  /** Named fields, which may all be NULL. */
  public static Type row(List<Column> fields) {
    return new Type(
        Kind.ROW, 0, 0, fields.stream().map(f -> Column.of(f.name(), f.type())).toList());
  }

  /** The type of one of the members. */
  public Type member(int index) {
    return members.get(index).type();
  }

  /** The type as CQL spells it. */
  @Override
  public String toString() {
    return switch (kind) {
      case DECIMAL -> "DECIMAL(" + precision + "," + scale + ")";
      case ARRAY -> "ARRAY<" + member(0) + ">";
      case MAP -> "MAP<" + member(0) + ", " + member(1) + ">";
      case ROW -> members.stream().map(Column::toString).collect(joining(", ", "ROW<", ">"));
      default -> kind.name();
    };
  }
}
