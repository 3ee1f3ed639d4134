package io.millrace.compiler.property;

import static java.util.Comparator.comparingLong;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Draws rows with NULLs, ties and gaps, and an order of arrival in which none is late. */
final class RandomInput {
  private static final long SECOND = Window.SECOND;

  /** Five seconds before 31 March 2024 in Berlin, which had 23 hours. */
  private static final long BEFORE_A_SHORT_DAY = 1_711_839_595 * SECOND;

  private static final int PRODUCERS = 3;

  /** Arrivals are sorted by {@code due}. */
  private record Sent(Feed feed, Change change, long due, int heartbeatLag, boolean restarts) {}

  private final Choices choices;
  private final long lateness;
  private final long start;
  private final boolean restarts;
  private final boolean spansDays;

  RandomInput(Choices choices, long lateness, boolean spansDays) {
    this.spansDays = spansDays;
    this.choices = choices;
    this.lateness = lateness;
    start = choices.of(0L, -9 * SECOND, 1_709_283_601 * SECOND, BEFORE_A_SHORT_DAY);
    restarts = choices.oneIn(3);
  }

  List<Arrival> draw(Set<Feed> used) {
    List<Sent> sent = new ArrayList<>();
    for (Feed feed : Feed.values()) {
      sent.addAll(choices.part("feed", () -> used.contains(feed) ? rows(feed) : List.of()));
    }
    sent.sort(comparingLong(Sent::due));
    return IntStream.range(0, sent.size()).mapToObj(i -> arrival(sent, i)).toList();
  }

  private List<Sent> rows(Feed feed) {
    long skew = choices.of(0L, 3 * SECOND, 1_000 * SECOND);
    List<Change> before = new ArrayList<>();
    return choices.list(
        0,
        feed.shape().isStream() ? 40 : feed.shape() == Source.Shape.TABLE ? 5 : 15,
        () -> {
          Change change = change(feed, before);
          before.add(change);
          if (feed.shape() == Source.Shape.TABLE) {
            return new Sent(feed, change, Change.BEFORE_TIME, 0, false);
          }
          long delay = feed.shape().isStream() ? lateness * choices.below(3) / 2 : 0;
          if (feed == Feed.SHARED) {
            delay = before.size() <= PRODUCERS ? 0 : delay + Feed.group(change) * 11 * SECOND;
          }
          int lag = choices.oneIn(6) ? choices.of(1, 2, 300_000_000) : 0;
          boolean restart = choices.oneIn(10) && restarts;
          return new Sent(feed, change, change.time() + delay + skew, lag, restart);
        });
  }

  private Change change(Feed feed, List<Change> before) {
    long time = before.isEmpty() ? start : before.getLast().time();
    time += choices.of(0L, SECOND, 0L, SECOND, SECOND / 2, SECOND / 2, 2 * SECOND, gap());
    // Every producer is known from the start, since a new one could find itself late.
    boolean introduces = feed == Feed.SHARED && before.size() < PRODUCERS;
    time = introduces ? start : time;
    List<@Nullable Object> row =
        Arrays.asList(
            feed.isKeyed() ? choices.of("a", "b", "c") : choices.of("a", "b", "ab", "c", "a", null),
            choices.of(0L, 1L, 2L, 3L, -1L, -3L, 1L, 7L, null),
            choices.of(0.0, 1.0, 0.25, 2.5, -1.5, 1.0, 100.75, null),
            (long) (introduces ? before.size() : choices.below(PRODUCERS)),
            (long) before.size());
    row = row.subList(0, feed.columns().size());
    if (feed.shape() != Source.Shape.RELATION) {
      return new Change(feed.shape().isStream() ? time : Change.BEFORE_TIME, false, row);
    }
    if (feed.isKeyed()) {
      return new Change(time, choices.oneIn(4) && holdsKey(before, row.get(0)), row);
    }
    // Without a key, changes never share an instant: which equal row leaves would then matter.
    time += before.isEmpty() || time > before.getLast().time() ? 0 : SECOND;
    List<List<@Nullable Object>> held = Change.minus(rows(before, false), rows(before, true));
    return choices.oneIn(3) && !held.isEmpty()
        ? new Change(time, true, choices.of(held))
        : new Change(time, false, row);
  }

  private long gap() {
    long longest = spansDays ? choices.of(24, 23, 1) * 3_600 * SECOND : 20 * SECOND;
    return choices.of(7 * SECOND, 1L, SECOND - 1, 4 * SECOND, longest, longest);
  }

  private static boolean holdsKey(List<Change> changes, Object key) {
    return changes.stream()
        .filter(change -> key.equals(change.row().get(0)))
        .reduce((older, newer) -> newer)
        .filter(last -> !last.isRetraction())
        .isPresent();
  }

  private static List<List<@Nullable Object>> rows(List<Change> changes, boolean retracted) {
    return changes.stream().filter(c -> c.isRetraction() == retracted).map(Change::row).toList();
  }

  /** A heartbeat passes neither a row that its input has yet to send, nor the last row of all. */
  private static Arrival arrival(List<Sent> all, int index) {
    Sent sent = all.get(index);
    long last = all.stream().mapToLong(other -> other.change.time()).max().orElseThrow();
    long next =
        all.subList(index + 1, all.size()).stream()
            .filter(later -> later.feed == sent.feed)
            .mapToLong(later -> later.change.time())
            .min()
            .orElse(last);
    Optional<Long> heartbeat =
        sent.heartbeatLag == 0 ? Optional.empty() : Optional.of(next + 1 - sent.heartbeatLag);
    return new Arrival(sent.feed, sent.change, heartbeat, sent.restarts);
  }
}
