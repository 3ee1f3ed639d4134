package io.millrace.connector.file;

import io.millrace.api.Row;
import io.millrace.spi.Sink;
import java.io.IOException;

/**
 * Writes rows to one file. That of a live run takes its place with its first rows, and then grows.
 */
record FileSink(OutputFile file, RowWriter rows, boolean isLive) implements Sink {
  @Override
  public void write(int query, Row row) throws IOException {
    rows.write(query, row);
  }

  @Override
  public void flush() throws IOException {
    rows.flush();
    if (isLive) {
      file.publish();
    }
  }

  @Override
  public void commit() throws IOException {
    rows.finish();
    file.commit();
  }

  /** Whoever has seen some rows of a run that is cut off gets the rest, and so never half a row. */
  @Override
  public void close() throws IOException {
    try (file) {
      if (file.isUnfinishedStream() && isLive) {
        commit();
      } else if (file.isUnfinishedStream()) {
        rows.flush();
      }
    }
  }
}
