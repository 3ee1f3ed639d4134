package io.millrace.runtime.shard;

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

  /** The time, the order and the sign. */
  private static final int TAGS = 3;

  private final Shape shape;
  private final Rows row;

  /** A row with its tags before its words. */
  private final Rows tagged;

  /** All rows go in with one time, so they are one run. */
  private final SortedRuns runs;

  private SortedRuns.@Nullable Cursor cursor;

  Overflow(Shape shape) {
    this.shape = shape;
    row = new Rows(shape, 1);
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

  /** Moves the lane to the next row. False, and the file is gone, if none is left. */
  boolean showNextIn(Lane lane) {
    cursor = cursor == null ? runs.open(0, BUFFER_BYTES) : cursor;
    try {
      if (!cursor.advance()) {
        runs.close();
        return false;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    long[] words = cursor.row.words;
    lane.time = words[0];
    lane.order = words[1];
    lane.sign = (int) words[2];
    System.arraycopy(words, TAGS, row.words, 0, shape.words());
    System.arraycopy(cursor.row.refs, 0, row.refs, 0, shape.refs());
    lane.rows = row;
    lane.slot = 0;
    return true;
  }
}
