package io.millrace.spi;

import io.millrace.api.Row;
import java.io.Closeable;
import java.io.IOException;

/**
 * An output. One that is closed without {@link #commit()} belongs to a run that failed, or that
 * will be resumed.
 *
 * <p>A checkpoint has two phases: {@link #prepare}, then the checkpoint is stored, then {@link
 * #confirm}. No row is written in between. After a crash the sink is opened with the {@link
 * Recovery} of the newest checkpoint, whether or not that was confirmed, and is given every row
 * that followed it again. So a sink that only flushes delivers at least once. For exactly once,
 * opening must complete what was prepared, and undo what was written afterwards.
 */
public interface Sink extends Closeable {
  /**
   * Writes a row, which is valid only during the call.
   *
   * @param query the position of the row's query in the request
   */
  void write(int query, Row row) throws IOException;

  /** Makes the rows so far visible to readers. */
  void flush() throws IOException;

  /**
   * Makes sure that the rows so far survive a crash, and gives the bytes for {@link
   * Recovery#saved}, which need a version. If the checkpoint then fails, no {@link #confirm} comes,
   * and the next call stands for these rows as well.
   */
  default byte[] prepare() throws IOException {
    flush();
    return new byte[0];
  }

  /** Whether it holds so much for the next checkpoint that this should come early. */
  default boolean wantsCheckpoint() {
    return false;
  }

  /** Says that the checkpoint that was last prepared is safely stored. */
  default void confirm() throws IOException {}

  /**
   * Says that the output is complete. It is called at most once, just before closing. With
   * checkpoints, all rows have been confirmed by then, and a crash may make the next run repeat it.
   */
  void commit() throws IOException;
}
