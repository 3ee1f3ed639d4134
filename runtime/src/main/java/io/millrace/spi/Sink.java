package io.millrace.spi;

import io.millrace.api.Row;
import java.io.Closeable;
import java.io.IOException;

/** An output. One that is closed without {@link #commit()} belongs to a run that failed. */
public interface Sink extends Closeable {
  /**
   * Writes a row, which is valid only during the call.
   *
   * @param query the position of the row's query in the request
   */
  void write(int query, Row row) throws IOException;

  /** Makes the rows so far visible to readers. */
  void flush() throws IOException;

  /** Says that the output is complete. It is called at most once, just before closing. */
  void commit() throws IOException;
}
