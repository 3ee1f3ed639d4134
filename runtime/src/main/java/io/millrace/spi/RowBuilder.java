package io.millrace.spi;

/**
 * Takes the values of a row. Columns count from 0 in the order of the request's fields, and each
 * row starts as all NULL. A setter must fit the column's type.
 */
public interface RowBuilder {
  /** Sets a BOOLEAN. */
  void setBoolean(int column, boolean value);

  /** Sets an INT, a BIGINT, or a TIMESTAMP as nanoseconds since 1970 UTC. */
  void setLong(int column, long value);

  /** Sets a FLOAT or a DOUBLE. */
  void setDouble(int column, double value);

  /** Sets a VARCHAR. */
  void setString(int column, String value);

  /** Sets a VARBINARY. */
  void setBytes(int column, byte[] value);

  /**
   * Sets a column of any type to a value as {@link io.millrace.api.Row#get(int)} gives it. A ROW
   * may also be a List of its fields. A value that does not fit gets the row rejected.
   */
  void setValue(int column, Object value);
}
