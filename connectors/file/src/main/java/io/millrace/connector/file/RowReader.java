package io.millrace.connector.file;

import io.millrace.spi.Collector;
import java.io.IOException;

/** The rows of an input, in one format. */
interface RowReader {
  /** Hands every row to the collector, good or bad. */
  void read(Collector collector) throws IOException;
}
