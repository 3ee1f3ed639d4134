package io.millrace.runtime.mapping;

import io.millrace.runtime.row.Rows;

/** Copies a user's object into slot 0 of a row. */
public interface RowReader {
  /** Throws {@link io.millrace.runtime.value.ValueException} if a value does not fit. */
  void read(Object source, Rows into);
}
