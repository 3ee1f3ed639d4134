package io.millrace.runtime.engine;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Rows on their way from a source, with the bad rows and warnings between them. */
final class Batch {
  static final int MAX_ROWS = 1024;

  /** Wide rows make smaller batches. */
  private static final long MAX_BYTES = 1 << 20;

  /**
   * A row that could not be read, or a warning if it has no text.
   *
   * @param before the number of rows of the batch that came before it
   */
  record Notice(int before, long position, String detail, @Nullable String raw) {
    void report(Ledger ledger, Reporter reporter) {
      if (raw == null) {
        reporter.warn(ledger.sourceOf(position) + ": " + detail);
      } else {
        reporter.reject(ledger.malformed(position, detail, raw));
      }
    }
  }

  /** The parts that had no backlog at that time on the wall clock. */
  record Lull(Set<String> parts, long at) {}

  final Rows rows;
  final List<Notice> notices = new ArrayList<>();

  /** The parts of the source that were first named while this batch was filled. */
  final List<String> newParts = new ArrayList<>();

  final int capacity;

  int size;

  /** The bytes of its text, which its shape does not tell. */
  long extraBytes;

  /** What the source said of its parts, after these rows. */
  @Nullable Lull lull;

  boolean isLast;

  /** Whether the source threw after these rows, so that the position does not cover them. */
  boolean hasFailed;

  /** Where the source goes on after these rows, if it can say. */
  byte @Nullable [] position;

  Batch(Shape shape) {
    capacity = (int) Math.max(1, Math.min(MAX_ROWS, MAX_BYTES / shape.estimatedBytes()));
    rows = new Rows(shape, capacity);
  }

  void clear() {
    Arrays.fill(rows.refs, null);
    notices.clear();
    newParts.clear();
    lull = null;
    size = 0;
    extraBytes = 0;
  }

  boolean isFull() {
    return size == capacity || extraBytes > MAX_BYTES || notices.size() >= MAX_ROWS;
  }
}
