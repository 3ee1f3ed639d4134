package io.millrace.server.results;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** The results that one reader has yet to be sent. Adding never waits: it overflows instead. */
final class Backlog {
  private static final int BYTES_EACH = 48;

  private final LongSupplier limit;
  private List<String> rows = new ArrayList<>();
  private long bytes;
  private boolean isLimited;
  private volatile boolean hasOverflowed;

  Backlog(LongSupplier limit) {
    this.limit = limit;
  }

  /** The rows so far are a relation's present ones, which a reader gets however many they are. */
  synchronized void limitFromNowOn() {
    isLimited = true;
    bytes = 0;
  }

  synchronized void add(String row) {
    bytes += BYTES_EACH + row.length();
    if (isLimited && !rows.isEmpty() && bytes > limit.getAsLong()) {
      hasOverflowed = true;
      rows = new ArrayList<>();
    }
    if (!hasOverflowed) {
      rows.add(row);
    }
    notifyAll();
  }

  boolean hasOverflowed() {
    return hasOverflowed;
  }

  /** All the rows there are; none if none comes in about that time. */
  @SuppressWarnings("WaitNotInLoop") // the caller has the loop
  synchronized List<String> take(long millis) throws InterruptedException {
    if (rows.isEmpty() && !hasOverflowed && millis > 0) {
      wait(millis);
    }
    List<String> taken = rows;
    rows = new ArrayList<>();
    bytes = 0;
    return taken;
  }
}
