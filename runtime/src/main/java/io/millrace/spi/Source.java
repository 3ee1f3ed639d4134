package io.millrace.spi;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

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

  /**
   * Where to go on after a restart: a source that is opened with these bytes in {@link
   * SourceRequest#position} gives the rows that follow those handed over so far.
   *
   * <p>It is called about once in a thousand rows, by the thread that reads: from within {@link
   * Collector#accept} and {@link Collector#reject}, whose row counts as handed over, from within
   * {@link Collector#idle}, and once {@link #read} has returned. The bytes are stored, so they need
   * a version.
   *
   * <p>Null means that the source cannot be resumed. A live one then goes on with whatever comes.
   * Any other is read again, and must begin with the same rows, which the engine leaves out.
   */
  default byte @Nullable [] position() {
    return null;
  }

  /**
   * The position at which it was opened, if it would begin elsewhere when opened later, as at the
   * present end of a topic. That is stored before any row is read. It is asked only then.
   */
  default byte @Nullable [] origin() {
    return null;
  }

  /**
   * Says that a checkpoint with this position is safely stored, so its rows may be acknowledged.
   * Any thread may call, while the engine stands still.
   */
  default void confirm(byte[] position) throws IOException {}
}
