package io.millrace.api;

/** A SQL type. */
public record Type(Kind kind) {
  public static final Type BOOLEAN = new Type(Kind.BOOLEAN);
  public static final Type INT = new Type(Kind.INT);
  public static final Type BIGINT = new Type(Kind.BIGINT);
  public static final Type FLOAT = new Type(Kind.FLOAT);
  public static final Type DOUBLE = new Type(Kind.DOUBLE);
  public static final Type VARCHAR = new Type(Kind.VARCHAR);
  public static final Type VARBINARY = new Type(Kind.VARBINARY);
  public static final Type TIMESTAMP = new Type(Kind.TIMESTAMP);

  /** The families of types. */
  public enum Kind {
    BOOLEAN,
    INT,
    BIGINT,
    FLOAT,
    DOUBLE,
    VARCHAR,
    VARBINARY,
    TIMESTAMP
  }

  /** The type as CQL spells it. */
  @Override
  public String toString() {
    return kind.name();
  }
}
