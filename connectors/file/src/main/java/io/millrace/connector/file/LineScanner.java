package io.millrace.connector.file;

/**
 * Finds the cells of a plain line: one that is a whole record, and that its reader would take
 * without a fault and without learning anything from it. Any thread may call it.
 */
interface LineScanner {
  int NOT_PLAIN = -1;

  /**
   * Reads the simple values and sets the cells of the others. Gives the offset after the record or
   * {@link #NOT_PLAIN}. There is a {@code \n} at or after {@code from}, and it looks no further
   * than that.
   */
  int scan(char[] chars, int from, SimpleValues simple, Cells cells);
}
