package io.millrace.api;

import java.util.Map;

/**
 * Rows as an array for each column. Sending a batch is sending each of its rows in turn: one that
 * is rejected does not keep the others out.
 *
 * @param size the number of rows, from index 0
 * @param columns arrays of primitives or of objects, by column name; a missing one is all NULL
 */
public record ColumnBatch(int size, Map<String, ?> columns) {
  /** Throws IllegalArgumentException unless each column is an array of at least that size. */
  public ColumnBatch {
    if (size < 0) {
      throw new IllegalArgumentException("the size is negative");
    }
    columns.forEach((name, array) -> {
      if (!array.getClass().isArray() || java.lang.reflect.Array.getLength(array) < size) {
        throw new IllegalArgumentException(
            "column " + name + " is not an array of " + size + " values or more");
      }
    });
  }
}
