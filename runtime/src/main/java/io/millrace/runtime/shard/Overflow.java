package io.millrace.runtime.shard;

import static io.millrace.runtime.shard.Lane.TAGS;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.SortedRuns;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * The rest of a {@link Lane}, in a temporary file. A few rows or a move of time can cause any
 * number of results, which one thread would hand on one by one, and which a shard must hold for a
 * round.
 */
final class Overflow {
  private static final int BUFFER_BYTES = 1 << 14;

  private final Shape shape;

  /** A row with its tags before its words. */
  private final Rows tagged;

  /** All rows go in with one time, so they are one run. */
  private final SortedRuns runs;

  private SortedRuns.@Nullable Cursor cursor;

  Overflow(Shape shape) {
    this.shape = shape;
    tagged = new Rows(new Shape(TAGS + shape.words(), shape.refs()), 1);
    runs = new SortedRuns(tagged.shape(), 0);
  }

  void add(long time, long order, int sign, Rows rows, int slot) {
    tagged.words[0] = time;
    tagged.words[1] = order;
    tagged.words[2] = sign;
    System.arraycopy(rows.words, slot * shape.words(), tagged.words, TAGS, shape.words());
    System.arraycopy(rows.refs, slot * shape.refs(), tagged.refs, 0, shape.refs());
    try {
      runs.add(0, tagged, 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** Copies the next row to that slot of a lane. False, and the file is gone, if none is left. */
  boolean takeInto(long[] tags, Rows rows, int slot) {
    cursor = cursor == null ? runs.open(0, BUFFER_BYTES) : cursor;
    try {
      if (!cursor.advance()) {
        runs.close();
        return false;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    System.arraycopy(cursor.row.words, 0, tags, slot * TAGS, TAGS);
    System.arraycopy(cursor.row.words, TAGS, rows.words, slot * shape.words(), shape.words());
    System.arraycopy(cursor.row.refs, 0, rows.refs, slot * shape.refs(), shape.refs());
    return true;
  }
}
