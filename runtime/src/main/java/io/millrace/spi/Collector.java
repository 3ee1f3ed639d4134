package io.millrace.spi;

import java.util.Set;

/** Takes a source's rows, one at a time: set the columns, then accept or reject the row. */
public interface Collector extends RowBuilder {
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

  /**
   * Says that, as of now, these parts have no rows that are yet to be handed over. Once a source
   * has called this, {@code IDLE AFTER} applies only at such calls and to such parts, and no longer
   * at {@link #idle}. So one part can be idle while another has a backlog.
   */
  default void caughtUp(Set<String> parts) {}

  /**
   * The event time of the last row that was accepted, in nanoseconds, or the least long if order
   * does not matter. Rows wait in memory for the slowest part, so a source should read that one
   * first.
   */
  default long lastTime() {
    return Long.MIN_VALUE;
  }

  /**
   * The rows so far, good, bad and skipped. A collector that asks for no position need not count.
   */
  default long rows() {
    return 0;
  }

  /**
   * Leaves out the next so many rows, good or bad, for a source that can go on only from some way
   * before its position. Only a source that was opened with a position may call it.
   */
  default void skip(long rows) {
    throw new UnsupportedOperationException("this collector resumes no source");
  }
}
