package io.millrace.runtime.operator;

import static io.millrace.runtime.state.Slots.NONE;

import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.IntList;
import io.millrace.runtime.state.Ints;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.Longs;
import io.millrace.runtime.state.RankTree;
import io.millrace.runtime.state.Slots;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;

/**
 * Top-K and ranks. Each partition's distinct rows are in a {@link RankTree}, and each remembers
 * what it last showed. When an instant closes, only the rows that changed, and the runs of rows
 * that they pushed, are looked at: O(log n) for each row that is affected. Its output is not net.
 */
public abstract class Ranking extends RowSource {
  public enum Measure {
    ROW_NUMBER,
    RANK,
    DENSE_RANK
  }

  /**
   * What is ranked, and how far.
   *
   * @param showsRank whether the rank is a column, so that a row changes when it moves
   * @param grows whether no row ever leaves, so that those past the limit can be forgotten
   */
  public record Options(Measure measure, long limit, boolean showsRank, boolean grows) {}

  public final KeyTable partitions;
  public final Rows rows;

  /** The rank of the row that is being emitted. */
  public long rank;

  private final Options options;
  private final Slots slots = new Slots(memory);
  private final RankTree tree;
  private final RankTree.Weight copies;

  /** For DENSE_RANK: 1 for the first of each run of peers. */
  private final RankTree.Weight leaders;

  private final Ints partitionOf = slots.ints();
  private final Longs shownCopies = slots.longs();
  private final Longs shownRank = slots.longs();
  private final Longs shownPosition = slots.longs();

  /**
   * Each dirty row's place in the list, from 1. An entry is stale if its slot has been freed since.
   */
  private final Ints dirtyAt = slots.ints();

  private final IntList dirty = new IntList();
  private final Ints touchedAt;
  private final IntList touched = new IntList();
  private final IntBinaryOperator byOrder;
  private final IntBinaryOperator byAll;
  private final IntBinaryOperator pastLimit;

  protected Ranking(Stage stage, Shape key, Shape shape, Options options) {
    super(stage);
    this.options = options;
    partitions = new KeyTable(key, memory);
    rows = slots.rows(shape);
    touchedAt = partitions.slots().ints();
    tree = new RankTree(partitions.slots(), slots);
    copies = tree.first;
    leaders = tree.second;
    byOrder = (left, right) -> compare(rows, left, right);
    byAll =
        (left, right) -> {
          int order = compare(rows, left, right);
          return order != 0 ? order : comparePeers(rows, left, right);
        };
    pastLimit = (row, _) -> rankOf(row) > options.limit() ? 0 : -1;
  }

  /** Generated: the ORDER BY. */
  protected abstract int compare(Rows rows, int left, int right);

  /** Generated: 0 only for equal rows. */
  protected abstract int comparePeers(Rows rows, int left, int right);

  /** Returns a slot for the caller to fill, and to pass to {@link #change}. */
  public final int add() {
    return slots.allocate();
  }

  public final void change(int partition, int slot, int sign) {
    if (isTooLow(partition, slot)) {
      free(slot);
      return;
    }
    int row = count(partition, slot, sign);
    if (copies.get(row) == 0) {
      show(row, 0, 0);
      markDirty(tree.next(row));
      remove(row);
    } else {
      markDirty(row);
    }
    touch(partition);
    wake(stage.now);
  }

  /** Whether the row is behind enough rows that will never leave. */
  private boolean isTooLow(int partition, int slot) {
    RankTree.Weight places = options.measure() == Measure.DENSE_RANK ? leaders : copies;
    return options.grows()
        && places.total(partition) >= Math.max(1, options.limit())
        && compare(rows, slot, tree.lastNode(partition)) > 0;
  }

  private int count(int partition, int slot, long more) {
    int row = tree.intern(partition, slot, byAll);
    if (row == slot) {
      partitionOf.set(row, partition);
      if (options.measure() == Measure.DENSE_RANK) {
        relead(row);
        relead(tree.next(row));
      }
    } else {
      free(slot);
    }
    copies.add(row, more);
    return row;
  }

  private void remove(int row) {
    int next = options.measure() == Measure.DENSE_RANK ? tree.next(row) : NONE;
    tree.remove(partitionOf.get(row), row);
    relead(next);
    free(row);
  }

  private void relead(int row) {
    if (row != NONE) {
      int previous = tree.previous(row);
      boolean leads = previous == NONE || compare(rows, previous, row) != 0;
      leaders.add(row, (leads ? 1 : 0) - leaders.get(row));
    }
  }

  private void free(int slot) {
    dirtyAt.set(slot, 0);
    shownPosition.set(slot, 0);
    rows.release(slot);
    slots.free(slot);
  }

  private void markDirty(int row) {
    if (row != NONE && dirtyAt.get(row) == 0) {
      dirty.add(row);
      dirtyAt.set(row, dirty.size());
    }
  }

  private void touch(int partition) {
    if (touchedAt.get(partition) == 0) {
      touched.add(partition);
      touchedAt.set(partition, touched.size());
    }
  }

  @Override
  protected final long close(long now) {
    for (int i = 0; i < touched.size() && !options.showsRank(); i++) {
      refreshAroundLimit(touched.get(i));
    }
    for (int i = 0; i < dirty.size(); i++) {
      int row = dirty.get(i);
      if (dirtyAt.get(row) == i + 1) {
        dirtyAt.set(row, 0);
        refresh(row);
        refreshRun(options.showsRank() ? tree.next(row) : NONE, true);
      }
    }
    dirty.clear();
    while (!touched.isEmpty()) {
      tidy(touched.removeLast());
    }
    return Ticks.NEVER;
  }

  private void refreshAroundLimit(int partition) {
    int inside;
    if (options.measure() == Measure.ROW_NUMBER) {
      inside = copies.lastBelow(partition, options.limit());
    } else {
      int outside = tree.firstWhere(partition, NONE, pastLimit);
      inside = outside == NONE ? tree.lastNode(partition) : tree.previous(outside);
    }
    if (inside != NONE) {
      refresh(inside);
      refreshRun(tree.previous(inside), false);
    }
    refreshRun(inside == NONE ? tree.firstNode(partition) : tree.next(inside), true);
  }

  /** Beyond a row that is as it was, so are all rows up to the next dirty one. */
  private void refreshRun(int from, boolean forward) {
    int row = from;
    while (row != NONE && (refresh(row) || (dirtyAt.get(row) != 0 && !options.showsRank()))) {
      row = forward ? tree.next(row) : tree.previous(row);
    }
  }

  private void tidy(int partition) {
    touchedAt.set(partition, 0);
    for (int last = options.grows() ? tree.lastNode(partition) : NONE;
        last != NONE && shownCopies.get(last) == 0;
        last = tree.lastNode(partition)) {
      remove(last);
    }
    if (tree.root(partition) == NONE) {
      partitions.remove(partition);
    }
  }

  private long rankOf(int row) {
    return switch (options.measure()) {
      case ROW_NUMBER -> copies.before(row) + 1;
      case RANK -> copies.before(tree.firstWhere(partitionOf.get(row), row, byOrder)) + 1;
      case DENSE_RANK -> leaders.before(row) + leaders.get(row);
    };
  }

  /** Returns whether the row has moved, or shows other copies than it did. */
  private boolean refresh(int row) {
    long place = rankOf(row);
    long room = options.limit() - place + 1;
    long visible =
        room <= 0
            ? 0
            : options.measure() == Measure.ROW_NUMBER
                ? Math.min(room, copies.get(row))
                : copies.get(row);
    boolean ranked = visible > 0 && options.showsRank();
    long position = ranked ? copies.before(row) : 0;
    boolean moved = position != shownPosition.get(row);
    shownPosition.set(row, position);
    return show(row, ranked ? place : 0, visible) || moved;
  }

  private boolean show(int row, long first, long count) {
    long oldFirst = shownRank.get(row);
    long oldCount = shownCopies.get(row);
    shownRank.set(row, first);
    shownCopies.set(row, count);
    emitMissing(row, oldFirst, oldCount, first, count, -1);
    emitMissing(row, first, count, oldFirst, oldCount, 1);
    return first != oldFirst || count != oldCount;
  }

  /** Emits the copies of one showing that the other lacks. */
  private void emitMissing(
      int row, long first, long count, long otherFirst, long otherCount, int sign) {
    boolean consecutive = options.showsRank() && options.measure() == Measure.ROW_NUMBER;
    long shared = consecutive || first == otherFirst ? otherCount : 0;
    for (long place = first; place < first + count; place++) {
      if (place >= otherFirst && place < otherFirst + shared) {
        place = otherFirst + shared - 1;
      } else {
        rank = consecutive ? place : first;
        emit(rows, row, sign);
      }
    }
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    partitions.save(
        out,
        partition -> {
          out.writeInt(touchedAt.get(partition));
          for (int row = tree.firstNode(partition); row != NONE; row = tree.next(row)) {
            out.writeLong(copies.get(row));
            out.writeRow(Role.ROW, rows, row);
            for (Longs shown : List.of(shownCopies, shownRank, shownPosition)) {
              out.writeLong(shown.get(row));
            }
            out.writeInt(dirtyAt.get(row));
          }
          out.writeLong(0);
        });
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    List<Mark> wereTouched = new ArrayList<>();
    List<Mark> wereDirty = new ArrayList<>();
    partitions.restore(
        in,
        partition -> {
          Mark.read(in, partition, wereTouched);
          for (long count = in.readLong(); count > 0; count = in.readLong()) {
            int row = add();
            in.readRow(Role.ROW, rows, row);
            count(partition, row, count);
            for (Longs shown : List.of(shownCopies, shownRank, shownPosition)) {
              shown.set(row, in.readLong());
            }
            Mark.read(in, row, wereDirty);
          }
        });
    Mark.inTurn(wereTouched).forEach(this::touch);
    Mark.inTurn(wereDirty).forEach(this::markDirty);
  }

  /** A slot's turn in a list, from 1. Those that different shards saved can have the same. */
  private record Mark(int turn, int slot) {
    static void read(StateInput in, int slot, List<Mark> marks) throws IOException {
      int turn = in.readInt();
      if (turn != 0) {
        marks.add(new Mark(turn, slot));
      }
    }

    static IntStream inTurn(List<Mark> marks) {
      return marks.stream().sorted(Comparator.comparingInt(Mark::turn)).mapToInt(Mark::slot);
    }
  }

  @Override
  protected final void replay() {
    IntList keys = partitions.usedSlots();
    for (int i = 0; i < keys.size(); i++) {
      for (int row = tree.firstNode(keys.get(i)); row != NONE; row = tree.next(row)) {
        emitMissing(row, shownRank.get(row), shownCopies.get(row), 0, 0, 1);
      }
    }
  }
}
