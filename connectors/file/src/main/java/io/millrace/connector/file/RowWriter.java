package io.millrace.connector.file;

import io.millrace.api.Row;
import java.io.IOException;

/** Writes results in one format. */
interface RowWriter {
  void write(int query, Row row) throws IOException;

  void flush() throws IOException;

  /** Writes what follows the last row, and flushes. */
  void finish() throws IOException;
}
