package io.millrace.api;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of a query's result. Columns count from 0. A typed getter throws {@link
 * IllegalArgumentException} on a column of another type, and a primitive one throws {@link
 * IllegalStateException} on NULL.
 */
public interface Row {
  /** The columns of the result. */
  List<Column> columns();

  /** The instant of the row. */
  Instant time();

  /** The instant of the row, in nanoseconds since 1970 UTC. */
  long timeNanos();

  /** Whether this is a changelog's {@code -} row. */
  boolean isRetraction();

  /** Whether the column is NULL. */
  boolean isNull(int column);

  /** Reads a BOOLEAN. */
  boolean getBoolean(int column);

  /** Reads an INT. */
  int getInt(int column);

  /** Reads an INT, a BIGINT, or a TIMESTAMP as nanoseconds since 1970 UTC. */
  long getLong(int column);

  /** Reads a FLOAT or a DOUBLE. */
  double getDouble(int column);

  /** Reads a VARCHAR. */
  @Nullable String getString(int column);

  /**
   * Reads any column: null, a boxed primitive, a String, a {@code byte[]}, a BigDecimal, a
   * LocalDate, an Instant, a Duration, a List or a Map. A ROW is a Map by field name.
   */
  @Nullable Object get(int column);

  /** Reads the column of that name, ignoring case, as {@link #get(int)} does. */
  @Nullable Object get(String column);

  /** An immutable row with the same contents. */
  Row copy();
}
