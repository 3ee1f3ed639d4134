package io.millrace.compiler.property;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A TUMBLE, a HOP or a SESSION, and its definition.
 *
 * @param keys the positions of the PARTITION BY columns
 */
record Reporting(List<Integer> keys, Cut cut, boolean includesEmpty) {
  /** One window, of one key. */
  record Pane(long start, long end, List<@Nullable Object> key) {}

  /** How time is cut into windows. */
  sealed interface Cut {
    String text();
  }

  record Session(long gap) implements Cut {
    @Override
    public String text() {
      return "SESSION " + Window.duration(gap);
    }
  }

  /** Its lengths are in ticks if the unit is NANOS, and else on the calendar of the zone. */
  record Hop(long size, long every, ChronoUnit unit, long offset, String zone) implements Cut {
    @Override
    public String text() {
      return (size == every ? "TUMBLE " : "HOP " + length(size) + " EVERY ")
          + length(every)
          + (offset == 0 ? "" : " OFFSET " + Window.duration(offset))
          + (unit == ChronoUnit.NANOS ? "" : " ZONE '" + zone + "'");
    }

    private String length(long count) {
      return unit == ChronoUnit.NANOS ? Window.duration(count) : count + " " + unit.name();
    }

    /** The time that is so many units after the start of the first window of 1970. */
    private long at(long units) {
      if (unit == ChronoUnit.NANOS) {
        return units + offset;
      }
      LocalDate first = unit == ChronoUnit.WEEKS ? LocalDate.of(1969, 12, 29) : LocalDate.EPOCH;
      LocalDateTime local = first.plus(units, unit).atStartOfDay().plusNanos(offset);
      return Instant.EPOCH.until(local.atZone(ZoneId.of(zone)), ChronoUnit.NANOS);
    }

    /** The windows that hold any time from the first to the last. */
    Stream<Pane> over(long first, long last, List<@Nullable Object> key) {
      long near = Math.floorDiv(first - offset, unit.getDuration().toNanos());
      return LongStream.iterate(
              (Math.floorDiv(near - size, every) - 2) * every, n -> at(n) <= last, n -> n + every)
          .mapToObj(n -> new Pane(at(n), at(n + size), key))
          .filter(pane -> pane.end > first);
    }
  }

  String text(List<String> columns) {
    return "[%s%s%s]"
        .formatted(
            Window.partition(keys, columns), cut.text(), includesEmpty ? " INCLUDE EMPTY" : "");
  }

  /** The windows that the SELECT is run for, where the clock stops at {@code present}. */
  Set<Pane> panes(List<Change> stream, long present) {
    Set<Pane> panes = new LinkedHashSet<>();
    Holding.partitions(stream, keys, Long.MAX_VALUE)
        .forEach((key, rows) -> {
          List<Long> times = rows.stream().map(row -> stream.get(row).time()).toList();
          if (cut instanceof Hop hop) {
            times.forEach(time -> hop.over(time, time, key).forEach(panes::add));
            if (includesEmpty) {
              hop.over(times.get(0), present, key).forEach(panes::add);
            }
          } else {
            panes.addAll(sessions(times, ((Session) cut).gap(), key));
          }
        });
    return panes;
  }

  private static List<Pane> sessions(List<Long> times, long gap, List<@Nullable Object> key) {
    List<Pane> sessions = new ArrayList<>();
    for (long time : times) {
      int last = sessions.size() - 1;
      long start = last >= 0 && time < sessions.get(last).end ? sessions.remove(last).start : time;
      sessions.add(new Pane(start, time + gap, key));
    }
    return sessions;
  }

  /** The rows of a stream that are in one window. */
  List<Contents.Held> held(List<Change> stream, Pane pane) {
    return Holding.partitions(stream, keys, pane.end - 1).getOrDefault(pane.key, List.of()).stream()
        .filter(row -> stream.get(row).time() >= pane.start)
        .map(row -> new Contents.Held(stream.get(row).time(), row, stream.get(row).row()))
        .toList();
  }
}
