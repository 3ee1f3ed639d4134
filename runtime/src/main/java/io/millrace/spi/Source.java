package io.millrace.spi;

import java.io.Closeable;
import java.io.IOException;

/** An input. */
public interface Source extends Closeable {
  /** What messages call it, such as the path of a file. */
  String name();

  /** Hands every row to the collector, good or bad, and returns at the end of the input. */
  void read(Collector collector) throws IOException;

  /**
   * Whether its rows come as they happen, with no end in sight. Such a source is never sorted: if
   * its stream has event time it must declare {@code LATENESS}, and {@code MAX AHEAD} applies.
   */
  default boolean isLive() {
    return false;
  }

  /** Whether it tells the collector of {@linkplain Collector#part parts}. */
  default boolean hasParts() {
    return false;
  }

  /** Roughly the share that has been read, from 0 to 1, or NaN. Any thread may ask. */
  default double progress() {
    return Double.NaN;
  }
}
