package io.millrace.spi;

/**
 * Takes a source's rows, one at a time: set the columns, then accept or reject the row. Columns
 * count from 0 in the order of the request's fields, and each row starts as all NULL. A setter must
 * fit the column's type.
 */
public interface Collector {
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

  /**
   * Sends the row. The engine rejects it if it is late, or NULL in a NOT NULL column.
   *
   * @param position the row's line, from 1
   */
  void accept(long position);

  /**
   * Reports a row that cannot be read, and forgets the columns set for it.
   *
   * @param detail the cause, with the column at fault
   * @param raw the row's text
   */
  void reject(long position, String detail, String raw);

  /**
   * Says which part of the source the next rows are from, such as a file of a glob. A part has
   * positions of its own, and counts as a producer from when it is first named.
   */
  void part(String name);

  /** Reports something that the user should know, and that loses no row. */
  void warn(String message);

  /**
   * Says that the source has no backlog and is about to wait for data. Results so far are then
   * written out, and {@code IDLE AFTER} applies until the next row.
   */
  void idle();
}
