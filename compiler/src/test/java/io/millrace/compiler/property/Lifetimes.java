package io.millrace.compiler.property;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The windows in which a row's stay depends on its values, or on the rows around it. */
final class Lifetimes {
  private Lifetimes() {}

  /** A window that is defined for one partition at a time. */
  interface Partitioned extends Holding {
    List<Integer> keys();

    /** Takes the positions of a partition's rows so far. */
    Stream<Integer> heldOf(List<Integer> rows, List<Change> stream, long now);

    @Override
    default LongStream instantsOf(Change change) {
      return LongStream.of(change.time());
    }

    @Override
    default List<Integer> held(List<Change> stream, long now) {
      return Holding.partitions(stream, keys(), now).values().stream()
          .flatMap(rows -> heldOf(rows, stream, now))
          .sorted()
          .toList();
    }
  }

  record FirstRange(List<Integer> keys, long range) implements Partitioned {
    @Override
    public LongStream instantsOf(Change change) {
      return LongStream.of(change.time(), change.time() + range);
    }

    @Override
    public Stream<Integer> heldOf(List<Integer> rows, List<Change> stream, long now) {
      return rows.stream()
          .reduce((a, b) -> stream.get(b).time() - stream.get(a).time() < range ? a : b)
          .filter(row -> now - stream.get(row).time() < range)
          .stream();
    }
  }

  record Instants(List<Integer> keys, int count) implements Partitioned {
    @Override
    public Stream<Integer> heldOf(List<Integer> rows, List<Change> stream, long now) {
      List<Long> times = rows.stream().map(row -> stream.get(row).time()).distinct().toList();
      long oldest = times.get(Math.max(0, times.size() - count));
      return rows.stream().filter(row -> stream.get(row).time() >= oldest);
    }
  }

  record RangeOn(List<Integer> keys, int range, int column) implements Partitioned {
    @Override
    public Stream<Integer> heldOf(List<Integer> rows, List<Change> stream, long now) {
      Map<Integer, Double> values = new HashMap<>();
      for (int row : rows) {
        if (stream.get(row).row().get(column) instanceof Number value) {
          values.put(row, value.doubleValue());
        }
      }
      return values.entrySet().stream()
          .filter(row -> row.getValue() > Collections.max(values.values()) - range)
          .map(Map.Entry::getKey);
    }
  }

  /**
   * Each row up to the earliest of its ends.
   *
   * @param range the same for every row; 0 if there is none
   * @param columns each gives a number of seconds, modulo {@link #LONGEST}
   */
  record Intervals(long range, List<Integer> columns) implements Holding {
    static final int LONGEST = 5;

    private LongStream ends(Change change) {
      LongStream.Builder ends = LongStream.builder();
      if (range > 0) {
        ends.add(change.time() + range);
      }
      for (int column : columns) {
        if (change.row().get(column) instanceof Long seconds) {
          ends.add(change.time() + seconds % LONGEST * Window.SECOND);
        }
      }
      return ends.build();
    }

    @Override
    public LongStream instantsOf(Change change) {
      return LongStream.concat(LongStream.of(change.time()), ends(change));
    }

    @Override
    public List<Integer> held(List<Change> stream, long now) {
      return IntStream.range(0, stream.size())
          .filter(i -> stream.get(i).time() <= now && ends(stream.get(i)).allMatch(e -> e > now))
          .boxed()
          .toList();
    }
  }

  /** UNTIL STREAM, where a column equals one of the other stream, or else differs from it. */
  record Clip(Source other, int column, int otherColumn, boolean isEqual, boolean isLater) {
    boolean ends(Change row, Change edge) {
      Object value = row.row().get(column);
      Object otherValue = edge.row().get(otherColumn);
      return edge.time() >= row.time() + (isLater ? 1 : 0)
          && value != null
          && otherValue != null
          && value.equals(otherValue) == isEqual;
    }
  }
}
