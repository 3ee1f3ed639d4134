package io.millrace.compiler.property;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What one reading holds over time. */
final class Contents {
  /** A row that is held. Its time and its position tell it from equal rows. */
  record Held(long time, int position, List<@Nullable Object> row) {}

  private final Reading reading;
  private final Holding window;
  private final List<Change> edges;
  private final List<Change> changes;
  private final long stop;

  /**
   * Takes the source's changes, in time order.
   *
   * @param edges the rows of the other stream of an UNTIL STREAM
   * @param end where the clock stops; a sliding window still takes its next boundary
   */
  Contents(Reading reading, List<Change> changes, List<Change> edges, long end) {
    this.edges = edges;
    this.reading = reading;
    this.changes = changes;
    window = reading.window();
    long last = changes.stream().mapToLong(Change::time).reduce(end, Math::max);
    stop = end == Long.MAX_VALUE ? end : Window.roundUp(last, Math.max(1, window.slide()));
  }

  Reading reading() {
    return reading;
  }

  /** Every instant at which the contents could change, and the slide boundaries between. */
  LongStream instants() {
    LongStream own =
        changes.stream()
            .filter(change -> change.time() != Change.BEFORE_TIME)
            .flatMapToLong(window::instantsOf)
            .filter(time -> time <= stop);
    return LongStream.concat(own, edges.stream().mapToLong(Change::time));
  }

  /** Whether RSTREAM reports at an instant on account of this reading. */
  boolean triggers(long now, List<Held> before, List<Held> after) {
    if (window.slide() > 0 && now % window.slide() == 0 && now <= stop && !after.isEmpty()) {
      return true;
    }
    boolean entered = !Change.minus(after, before).isEmpty();
    return entered || (!window.isNow() && after.size() < before.size());
  }

  List<Held> at(long now) {
    if (reading.source().shape().isStream()) {
      return window.held(changes, Math.min(now, stop)).stream()
          .filter(i -> !isClipped(changes.get(i), now))
          .map(i -> new Held(changes.get(i).time(), i, changes.get(i).row()))
          .toList();
    }
    List<Held> held = new ArrayList<>();
    changes.stream().takeWhile(change -> change.time() <= now).forEach(c -> apply(c, held));
    return List.copyOf(held);
  }

  private boolean isClipped(Change row, long now) {
    return edges.stream()
        .anyMatch(edge -> edge.time() <= now && reading.clip().orElseThrow().ends(row, edge));
  }

  private void apply(Change change, List<Held> held) {
    boolean isKeyed = reading.source() instanceof Feed feed && feed.isKeyed();
    // An input's row has a time column, which a replacement changes even if nothing else.
    Held row = new Held(isKeyed ? change.time() : 0, 0, change.row());
    if (isKeyed) {
      held.removeIf(old -> Objects.equals(old.row.get(0), change.row().get(0)));
    } else if (change.isRetraction()) {
      held.remove(row);
    }
    if (!change.isRetraction()) {
      held.add(row);
    }
  }
}
