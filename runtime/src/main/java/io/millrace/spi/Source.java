package io.millrace.spi;

import java.io.Closeable;
import java.io.IOException;

/** A finite input. */
public interface Source extends Closeable {
  /** What messages call it, such as the path of a file. */
  String name();

  /** Hands every row to the collector, good or bad, and returns at the end of the input. */
  void read(Collector collector) throws IOException;
}
