package io.millrace.compiler.property;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/**
 * A window, and its definition. A size of 0 is a size that was not given.
 *
 * @param keys the positions of the PARTITION BY columns
 * @param slide in ticks
 * @param step the SLIDE of a window of rows alone
 */
record Window(List<Integer> keys, boolean isNow, long range, long slide, int rows, int step)
    implements Holding {
  static final Window UNBOUNDED = new Window(List.of(), false, 0, 0, 0, 0);
  static final Window NOW = new Window(List.of(), true, 1, 0, 0, 0);
  static final long SECOND = 1_000_000_000;

  /** Draws a window, which counts rows only if their order within an instant is defined. */
  static Window draw(Choices choices, int columns, boolean ordered) {
    List<Integer> keys = drawKeys(choices, columns);
    int shape = choices.below(ordered ? 11 : 6);
    long range = drawDuration(choices);
    long slide = choices.of(SECOND, 2 * SECOND, 3 * SECOND, 5 * SECOND, SECOND * 3 / 2);
    int rows = choices.of(1, 2, 3, 5, 20);
    int step = choices.of(2, 1, 3, 4);
    return switch (shape) {
      case 0 -> new Window(keys, false, 0, 0, 0, 0);
      case 1 -> new Window(keys, true, 1, 0, 0, 0);
      case 2, 3 -> new Window(keys, false, range, 0, 0, 0);
      case 4, 5 -> new Window(keys, false, range, slide, 0, 0);
      case 6, 7 -> new Window(keys, false, 0, 0, rows, 0);
      case 8 -> new Window(keys, false, 0, 0, rows, step);
      case 9 -> new Window(keys, false, range, 0, rows, 0);
      default -> new Window(keys, false, range, slide, rows, 0);
    };
  }

  static List<Integer> drawKeys(Choices choices, int columns) {
    return choices
        .optional(3, () -> choices.list(1, 2, () -> choices.below(columns)))
        .orElse(List.of())
        .stream()
        .distinct()
        .toList();
  }

  static String partition(List<Integer> keys, List<String> columns) {
    return keys.isEmpty()
        ? ""
        : keys.stream().map(columns::get).collect(joining(", ", "PARTITION BY ", " "));
  }

  static long drawDuration(Choices choices) {
    return choices.of(SECOND, 2 * SECOND, 3 * SECOND, 6 * SECOND, SECOND * 5 / 2, 14 * SECOND, 1L);
  }

  static String duration(long ticks) {
    return ticks % SECOND == 0 ? ticks / SECOND + " SECONDS" : ticks + " NANOSECONDS";
  }

  static long roundUp(long time, long step) {
    return time + Math.floorMod(-time, step);
  }

  String text(List<String> columns) {
    List<String> words = new ArrayList<>();
    if (rows > 0) {
      words.add("ROWS " + rows + (step > 0 ? " SLIDE " + step : ""));
    }
    if (range > 0) {
      words.add(isNow ? "NOW" : "RANGE " + duration(range));
    }
    if (slide > 0) {
      words.add("SLIDE " + duration(slide));
    }
    if (rows == 0 && range == 0) {
      words.add("RANGE UNBOUNDED");
    }
    return "[" + partition(keys, columns) + String.join(" ", words) + "]";
  }

  @Override
  public LongStream instantsOf(Change change) {
    long time = change.time();
    return slide == 0
        ? LongStream.of(time, time + range)
        : LongStream.iterate(
            roundUp(time, slide), at -> at <= roundUp(time + range, slide), at -> at + slide);
  }

  @Override
  public List<Integer> held(List<Change> stream, long instant) {
    long now = slide == 0 ? instant : instant - Math.floorMod(instant, slide);
    Predicate<Integer> isInRange = row -> range == 0 || stream.get(row).time() > now - range;
    return Holding.partitions(stream, keys, now).values().stream()
        .flatMap(all -> lastRows(all.stream().filter(isInRange).toList()).stream())
        .sorted()
        .toList();
  }

  private List<Integer> lastRows(List<Integer> partition) {
    int end = partition.size() - (step == 0 ? 0 : partition.size() % step);
    return partition.subList(rows == 0 ? 0 : Math.max(0, end - rows), end);
  }
}
