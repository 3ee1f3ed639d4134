package io.millrace.api;

import org.jspecify.annotations.Nullable;

/**
 * A row that could not be used.
 *
 * @param source the file, or else the stream, that the row came from
 * @param position its line in a file, or its number in the stream, from 1; 0 for a row that a query
 *     made or had stored, whose instant is then in the detail
 * @param query the query in which an expression failed
 * @param detail the cause, with the column at fault
 * @param raw the row as it was read, or its values
 * @param isDropped whether it is a late row of a stream that says {@code ON LATE DROP}
 */
public record Rejection(
    String source,
    long position,
    @Nullable String query,
    Reason reason,
    String detail,
    String raw,
    boolean isDropped) {
  /** Why a row is rejected. */
  public enum Reason {
    /** It does not fit the stream's columns. */
    MALFORMED,
    /** Its time is below the stream's watermark. */
    LATE,
    /** Its time is too far ahead of the clock, or is a leap that the next row did not confirm. */
    AHEAD,
    /** An expression failed on it. */
    FAILED
  }

  /** The place and the cause, in one line. */
  @Override
  public String toString() {
    return source
        + (position > 0 ? ":" + position : "")
        + ": "
        + (query == null ? "" : "in query " + query + ": ")
        + detail;
  }
}
