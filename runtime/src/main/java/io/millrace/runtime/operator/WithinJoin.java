package io.millrace.runtime.operator;

import io.millrace.api.Ending;
import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.IntList;
import io.millrace.runtime.state.KeyQueue;
import io.millrace.runtime.state.RowQueue;
import io.millrace.runtime.value.Ticks;
import java.io.IOException;
import java.util.stream.IntStream;

/**
 * JOIN WITHIN: pairs the rows of two streams that are close in time, at O(1 + the other side's rows
 * of the key). A row is forgotten as the instant closes at which it is so old, and comes out padded
 * then if it has had no partner.
 */
public abstract class WithinJoin extends Operator {
  /**
   * How far apart a pair's times may be.
   *
   * @param after whether the right row must not be before the left
   */
  public record Reach(long ticks, boolean inclusive, boolean after) {}

  /** One side's rows, oldest first. */
  public final class Line {
    public final RowQueue queue;

    /** The caller fills it with NULLs, if the other side is preserved. */
    public final Rows padding;

    private final KeyQueue keys = new KeyQueue(key, memory);
    private final boolean preserved;

    /** If the side is preserved, each row's number of partners in the place of a time. */
    private final RowQueue partners = new RowQueue(Shape.EMPTY, memory);

    /** The greatest age at which a row can still be paired, and that at which it is forgotten. */
    private final long pairsUpTo;

    private final long keptFor;

    private Line(Pairing.Side side, long pairsUpTo, long ticks) {
      this.pairsUpTo = pairsUpTo;
      preserved = side.preserved();
      keptFor = preserved ? ticks : pairsUpTo;
      queue = new RowQueue(side.shape(), memory);
      padding = new Rows(side.shape(), 1);
    }

    private long deadline() {
      return queue.isEmpty() ? Ticks.NEVER : Ticks.plus(queue.time(0), keptFor);
    }

    private void expire(long now) {
      while (deadline() <= now) {
        if (preserved) {
          if (partners.time(0) == 0 && this == left) {
            emit(queue.rows, queue.slot(0), right.padding, 0, 1);
          } else if (partners.time(0) == 0) {
            emit(left.padding, 0, queue.rows, queue.slot(0), 1);
          }
          partners.removeFirst();
        }
        queue.removeFirst();
        keys.removeFirst();
      }
    }

    private long unpaired() {
      return IntStream.range(0, partners.size()).filter(row -> partners.time(row) == 0).count();
    }

    private void save(StateOutput out, Role role) throws IOException {
      out.writeEach(
          queue.size(),
          queue::time,
          i -> {
            keys.saveEntry(out, i);
            out.writeLong(queue.time(i));
            out.writeRow(role, queue.rows, queue.slot(i));
            if (preserved) {
              out.writeLong(partners.time(i));
            }
          });
    }

    private void restore(StateInput in, Role role) throws IOException {
      for (int left = in.readInt(); left > 0; left--) {
        keys.restoreEntry(in);
        in.readRow(role, queue.rows, queue.add(in.readLong()));
        if (preserved) {
          partners.add(in.readLong());
        }
      }
    }
  }

  /** The caller puts an arriving row's key here, at slot 0. */
  public final Rows key;

  public final Line left;
  public final Line right;
  private final IntList found = new IntList();

  protected WithinJoin(Stage stage, Shape key, Pairing.Side left, Pairing.Side right, Reach reach) {
    super(stage);
    this.key = new Rows(key, 1);
    long oldest = reach.inclusive ? reach.ticks : reach.ticks - 1;
    this.left = new Line(left, oldest, reach.ticks);
    this.right = new Line(right, reach.after ? 0 : oldest, reach.ticks);
  }

  /** Generated: the rest of the condition. */
  protected abstract boolean matches(Rows left, int leftSlot, Rows right, int rightSlot, int sign);

  /** Generated: carries a pair onward. */
  protected abstract void emit(Rows left, int leftSlot, Rows right, int rightSlot, int sign);

  /** Takes the row that the caller has added to the side's queue, at that slot. */
  public final void added(Line own, int slot, boolean matchesNothing) {
    long partners = 0;
    if (matchesNothing) {
      own.keys.addUnlisted();
    } else {
      int hash = key.hash(0);
      Line other = own == left ? right : left;
      other.keys.find(hash, found);
      own.keys.add(hash);
      while (!found.isEmpty()) {
        partners += pair(slot, other, found.removeLast()) ? 1 : 0;
      }
    }
    if (own.preserved) {
      own.partners.add(partners);
    }
    wake(Ticks.plus(stage.now, own.keptFor));
  }

  private boolean pair(int slot, Line other, int index) {
    int leftSlot = other == right ? slot : other.queue.slot(index);
    int rightSlot = other == right ? other.queue.slot(index) : slot;
    if (other.queue.time(index) < Ticks.minus(stage.now, other.pairsUpTo)
        || !matches(left.queue.rows, leftSlot, right.queue.rows, rightSlot, 1)) {
      return false;
    }
    if (other.preserved) {
      other.partners.setTime(index, other.partners.time(index) + 1);
    }
    emit(left.queue.rows, leftSlot, right.queue.rows, rightSlot, 1);
    return true;
  }

  @Override
  protected final long close(long now) {
    left.expire(now);
    right.expire(now);
    return Math.min(left.deadline(), right.deadline());
  }

  @Override
  protected final void end(long last, Ending ending) {
    stopAt(last, 1, ending);
  }

  /** Only those of the rows that would come out. */
  @Override
  public final long deadlinesLeft() {
    return left.unpaired() + right.unpaired();
  }

  @Override
  protected final void saveState(StateOutput out) throws IOException {
    left.save(out, Role.ROW);
    right.save(out, Role.RIGHT);
  }

  @Override
  protected final void restoreState(StateInput in) throws IOException {
    left.restore(in, Role.ROW);
    right.restore(in, Role.RIGHT);
  }
}
