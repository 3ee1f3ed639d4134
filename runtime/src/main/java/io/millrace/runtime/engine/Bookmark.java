package io.millrace.runtime.engine;

import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * How far a source has been taken. As a rule that is a position of the source's own. A source that
 * has none, or whose rows are sorted, is read again from its start: the rows that were taken before
 * are counted off, and their digest shows that they are the same.
 */
final class Bookmark {
  byte @Nullable [] position;
  boolean isSorted;

  /** Whether the source has given its last row. */
  boolean isRead;

  /** The sorted rows that have been given out. */
  long released;

  /**
   * The numbers of the rows that MAX AHEAD kept out of the sort, which the clock cannot tell again.
   */
  final Set<Long> tooFarAhead = new TreeSet<>();

  /** The rows, good or bad, that are to be counted off. */
  private long rows;

  private long firstDigest;
  private long digest;

  /** What this reading has come to. */
  private long seen;

  private long seenDigest;

  boolean hasBegun() {
    return position != null || rows > 0 || isRead;
  }

  /** The rows that a new reading counts off. */
  long rowsToCountOff() {
    return rows;
  }

  /** Whether the next row was taken before. */
  boolean isBehind() {
    return seen < rows;
  }

  /** The number of the next row, from 0. */
  long next() {
    return seen;
  }

  /** Digests mean nothing once the columns have changed. */
  void forgetDigests() {
    firstDigest = 0;
    digest = 0;
  }

  /** Counts a row, which has that hash. Returns false if it is not the row that was here before. */
  boolean pass(long hash) {
    seenDigest = (Long.rotateLeft(seenDigest, 23) + hash + 1) * 0x9E3779B97F4A7C15L;
    if (++seen > rows) {
      rows = seen;
      digest = seenDigest;
      firstDigest = seen == 1 ? seenDigest : firstDigest;
      return !isRead;
    }
    long expected = seen == rows ? digest : seen == 1 ? firstDigest : 0;
    return expected == 0 || expected == seenDigest;
  }

  void save(StateOutput out) throws IOException {
    out.writeByteArray(position);
    out.writeBoolean(isSorted);
    out.writeBoolean(isRead);
    for (long number : new long[] {rows, firstDigest, digest, released, tooFarAhead.size()}) {
      out.writeLong(number);
    }
    for (long row : tooFarAhead) {
      out.writeLong(row);
    }
  }

  void restore(StateInput in) throws IOException {
    position = in.readByteArray();
    isSorted = in.readBoolean();
    isRead = in.readBoolean();
    rows = in.readLong();
    firstDigest = in.readLong();
    digest = in.readLong();
    released = in.readLong();
    for (long left = in.readLong(); left > 0; left--) {
      tooFarAhead.add(in.readLong());
    }
  }
}
