package io.millrace.runtime.operator;

import static io.millrace.runtime.state.Slots.NONE;

import io.millrace.runtime.state.Longs;
import io.millrace.runtime.state.RankTree;
import io.millrace.runtime.state.Slots;
import java.util.function.IntBinaryOperator;

/**
 * The rows of one side of a join, sorted by a column that the other side's rows bound from below
 * and above: O(log n + the rows in the band) a probe. Equal values keep their order of arrival.
 */
final class BandIndex {
  private final RankTree tree;
  private final Longs values;
  private final IntBinaryOperator peersLast;
  private final IntBinaryOperator reachesBand;
  private long least;
  private long greatest;

  BandIndex(Slots keys, Slots rows) {
    tree = new RankTree(keys, rows);
    values = rows.longs();
    peersLast = (added, other) -> values.get(added) < values.get(other) ? -1 : 1;
    reachesBand = (row, _) -> Long.compare(values.get(row), least);
  }

  void add(int key, int slot, long value) {
    values.set(slot, value);
    tree.intern(key, slot, peersLast);
  }

  void remove(int key, int slot) {
    tree.remove(key, slot);
  }

  /** The first row of the key that is at most so far below and above a value. */
  int first(int key, long value, long below, long above) {
    least = ~plus(~value, below);
    greatest = plus(value, above);
    return inBand(tree.firstWhere(key, 0, reachesBand));
  }

  int next(int slot) {
    return inBand(tree.next(slot));
  }

  private int inBand(int slot) {
    return slot != NONE && values.get(slot) <= greatest ? slot : NONE;
  }

  /** Stops at the ends of the range. */
  private static long plus(long value, long more) {
    long sum = value + more;
    return ((value ^ sum) & (more ^ sum)) >= 0 ? sum : more < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
  }
}
