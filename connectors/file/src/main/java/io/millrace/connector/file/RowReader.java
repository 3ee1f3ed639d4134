package io.millrace.connector.file;

import io.millrace.spi.Collector;
import io.millrace.spi.SourceRequest;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows of an input, in one format. */
interface RowReader {
  /** Hands every row to the collector, good or bad. */
  void read(Collector collector) throws IOException;

  /**
   * Reads up to the first row.
   *
   * @param before the reader of a file that this one has replaced, and whose header it may lack
   */
  static RowReader of(
      Text text, String file, SourceRequest request, Options options, @Nullable RowReader before)
      throws IOException {
    Cells cells = new Cells(request.fields(), options.numbers(), options.nulls());
    FileFormat format = options.formatOf(text);
    if (format.isJson()) {
      return new JsonRows(text, format, cells);
    }
    Header earlier = before instanceof CsvRows csv ? csv.header() : null;
    return new CsvRows(text, Header.find(text, file, request, options, earlier), cells);
  }
}
