package io.millrace.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends rows value by value, with no object for a row. It belongs to one thread at a time.
 *
 * <pre>{@code writer.add(instant).add("ACME").add(10.5).send();}</pre>
 *
 * A value that does not fit its column, or a wrong number of values, makes the row malformed.
 */
public interface RowWriter {
  /** The columns, in the order in which they take their values. */
  List<Column> columns();

  /** Adds a whole number, or the time of a stream that was registered with a unit. */
  RowWriter add(long value);

  /** Adds a number. */
  RowWriter add(double value);

  /** Adds text, or NULL. */
  RowWriter add(@Nullable String value);

  /** Adds any value that a record could hold. */
  RowWriter addObject(@Nullable Object value);

  /** Adds a TIMESTAMP as nanoseconds since 1970 UTC. */
  RowWriter addEpochNanos(long nanos);

  /** Sends the row, as {@link Input#send} does, and begins the next. */
  void send();
}
