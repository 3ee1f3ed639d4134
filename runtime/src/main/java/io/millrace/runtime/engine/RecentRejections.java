package io.millrace.runtime.engine;

import io.millrace.api.RecentRejection;
import io.millrace.api.Rejection;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.List;

/** The last rejections, in a bounded space. Rows that ON LATE DROP asked to drop are not faults. */
final class RecentRejections {
  private static final int MAX_KEPT = 200;
  private static final int MAX_CHARS = 1000;

  private final InstantSource clock;
  private final ArrayDeque<RecentRejection> newestFirst = new ArrayDeque<>();
  private long count;

  RecentRejections(InstantSource clock) {
    this.clock = clock;
  }

  void add(Rejection whole) {
    if (whole.isDropped()) {
      return;
    }
    if (newestFirst.size() == MAX_KEPT) {
      newestFirst.removeLast();
    }
    Rejection kept =
        new Rejection(
            whole.source(),
            whole.position(),
            whole.query(),
            whole.reason(),
            shorten(whole.detail()),
            shorten(whole.raw()),
            false);
    newestFirst.addFirst(new RecentRejection(++count, clock.instant(), kept));
  }

  private static String shorten(String text) {
    if (text.length() <= MAX_CHARS) {
      return text;
    }
    boolean splitsPair = Character.isLowSurrogate(text.charAt(MAX_CHARS));
    return text.substring(0, splitsPair ? MAX_CHARS - 1 : MAX_CHARS) + "…";
  }

  List<RecentRejection> list() {
    return List.copyOf(newestFirst);
  }
}
