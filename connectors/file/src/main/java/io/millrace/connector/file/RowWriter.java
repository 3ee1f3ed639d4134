package io.millrace.connector.file;

import io.millrace.api.Row;
import io.millrace.spi.ResultFields;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes results in one format. */
interface RowWriter {
  void write(int query, Row row) throws IOException;

  /** Says that the file has rows already. */
  default void resume() {}

  void flush() throws IOException;

  /** Writes what follows the last row, and flushes. */
  void finish() throws IOException;

  /** With no format it writes JSON Lines. */
  static RowWriter of(
      @Nullable FileFormat format, OutputStream bytes, List<ResultFields> results, Options options)
      throws IOException {
    return switch (Objects.requireNonNullElse(format, FileFormat.JSONL)) {
      case JSON, JSONL -> new JsonOutput(bytes, results, format == FileFormat.JSON);
      case CSV, TSV -> new CsvOutput(bytes, results, options);
      case TABLE -> new TableOutput(bytes, results);
    };
  }
}
