package io.millrace.runtime.operator;

import static io.millrace.runtime.state.Slots.NONE;

import io.millrace.api.Ending;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.Chain;
import io.millrace.runtime.state.Ints;
import io.millrace.runtime.state.Longs;
import io.millrace.runtime.value.Ticks;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/**
 * JOIN WITHIN: pairs the rows of two streams that are close in time, at O(1 + the other side's rows
 * of the key). A row is forgotten as the instant closes at which it is so old, and comes out padded
 * then if it has had no partner.
 */
public abstract class WithinJoin extends Pairing {
  /**
   * How far apart a pair's times may be.
   *
   * @param after whether the right row must not be before the left
   */
  public record Reach(long ticks, boolean inclusive, boolean after) {}

  /** One side's rows, oldest first. */
  private final class Line {
    final JoinSide side;
    final Longs times;
    final Ints keyOf;
    final Chain order;

    /** The greatest age at which a row can still be paired, and that at which it is forgotten. */
    final long pairsUpTo;

    final long keptFor;

    Line(JoinSide side, long pairsUpTo, long ticks) {
      this.side = side;
      this.pairsUpTo = pairsUpTo;
      keptFor = side.preserved ? ticks : pairsUpTo;
      times = side.slots.longs();
      keyOf = side.slots.ints();
      order = new Chain(side.slots);
    }

    int store(int key, long time) {
      int slot = side.insert(key, 1);
      times.set(slot, time);
      keyOf.set(slot, key);
      order.addLast(slot);
      return slot;
    }

    long deadline() {
      return order.size() == 0 ? Ticks.NEVER : Ticks.plus(times.get(order.first()), keptFor);
    }

    void expire(long now) {
      while (deadline() <= now) {
        int slot = order.first();
        if (side.preserved && side.partners.get(slot) == 0) {
          boolean isLeft = side == left;
          emit(
              isLeft ? left.rows : left.padding,
              isLeft ? slot : 0,
              isLeft ? right.padding : right.rows,
              isLeft ? 0 : slot,
              1);
        }
        order.remove(slot);
        side.remove(keyOf.get(slot), slot);
        forgetIfUnused(keyOf.get(slot));
      }
    }

    void save(DataOutput out) throws IOException {
      out.writeInt(order.size());
      for (int slot = order.first(); slot != NONE; slot = order.next(slot)) {
        side.rows.write(out, slot);
        out.writeBoolean(keyOf.get(slot) != NONE);
        if (keyOf.get(slot) != NONE) {
          keys.writeKey(out, keyOf.get(slot));
        }
        out.writeLong(times.get(slot));
        out.writeLong(side.partners.get(slot));
      }
    }

    void restore(DataInput in) throws IOException {
      for (int count = in.readInt(); count > 0; count--) {
        side.incoming.read(in, 0);
        int slot = store(in.readBoolean() ? keys.readKey(in) : NONE, in.readLong());
        side.partners.set(slot, in.readLong());
      }
    }
  }

  private final Line lefts;
  private final Line rights;

  protected WithinJoin(Stage stage, Shape key, Side left, Side right, Reach reach) {
    super(stage, key, left, right);
    long oldest = reach.inclusive ? reach.ticks : reach.ticks - 1;
    lefts = new Line(this.left, oldest, reach.ticks);
    rights = new Line(this.right, reach.after ? 0 : oldest, reach.ticks);
  }

  @Override
  public final void add(JoinSide side, int key, int sign) {
    boolean isLeft = side == left;
    Line own = isLeft ? lefts : rights;
    Line other = isLeft ? rights : lefts;
    int slot = own.store(key, stage.now);
    long earliest = Ticks.minus(stage.now, other.pairsUpTo);
    long partners = 0;
    for (int row = key == NONE ? NONE : other.side.first(key);
        row != NONE;
        row = other.side.next(row)) {
      int leftSlot = isLeft ? slot : row;
      int rightSlot = isLeft ? row : slot;
      if (other.times.get(row) >= earliest
          && matches(left.rows, leftSlot, right.rows, rightSlot, 1)) {
        partners++;
        if (other.side.preserved) {
          other.side.partners.add(row, 1);
        }
        emit(left.rows, leftSlot, right.rows, rightSlot, 1);
      }
    }
    if (side.preserved) {
      side.partners.set(slot, partners);
    }
    wake(Ticks.plus(stage.now, own.keptFor));
  }

  @Override
  protected final long close(long now) {
    lefts.expire(now);
    rights.expire(now);
    return Math.min(lefts.deadline(), rights.deadline());
  }

  @Override
  protected final void end(long last, Ending ending) {
    stopAt(last, 1, ending);
  }

  /** Only those of the rows that would come out. */
  @Override
  public final long deadlinesLeft() {
    long count = 0;
    for (Line line : List.of(lefts, rights)) {
      for (int slot = line.order.first();
          line.side.preserved && slot != NONE;
          slot = line.order.next(slot)) {
        count += line.side.partners.get(slot) == 0 ? 1 : 0;
      }
    }
    return count;
  }

  @Override
  protected final void saveState(DataOutput out) throws IOException {
    lefts.save(out);
    rights.save(out);
  }

  @Override
  protected final void restoreState(DataInput in) throws IOException {
    lefts.restore(in);
    rights.restore(in);
  }
}
