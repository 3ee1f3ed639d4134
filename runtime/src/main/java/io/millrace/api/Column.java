package io.millrace.api;

/** A column of a stream or of a query's result. */
public record Column(String name, Type type, boolean nullable) {
  /** A column that may hold NULL. */
  public static Column of(String name, Type type) {
    return new Column(name, type, true);
  }

  /** A column that never holds NULL. */
  public static Column notNull(String name, Type type) {
    return new Column(name, type, false);
  }

  @Override
  public String toString() {
    return name + " " + type + (nullable ? "" : " NOT NULL");
  }
}
