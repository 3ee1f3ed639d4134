package io.millrace.runtime.row;

import io.millrace.api.Type;
import io.millrace.runtime.value.Order;
import java.util.List;

/** Copies columns from rows of one layout to rows of another, where they have the same types. */
public final class Reshape {
  private final Cell[] from;
  private final Cell[] to;

  public Reshape(List<Cell> from, List<Cell> to) {
    this.from = from.toArray(Cell[]::new);
    this.to = to.toArray(Cell[]::new);
  }

  /** Fails on a NULL that the other layout cannot hold. */
  public void copy(Rows source, int sourceSlot, Rows target, int slot) {
    for (int i = 0; i < from.length; i++) {
      if (from[i].isReference() || from[i].isNull(source, sourceSlot)) {
        to[i].set(target, slot, from[i].get(source, sourceSlot));
      } else {
        to[i].setWord(target, slot, from[i].word(source, sourceSlot));
      }
    }
  }

  /** Copies, giving equal doubles equal bits, so that the target can be a key. */
  public void copyAsKey(Rows source, int sourceSlot, Rows target, int slot) {
    copy(source, sourceSlot, target, slot);
    for (Cell cell : to) {
      Type.Kind kind = cell.column().type().kind();
      if ((kind == Type.Kind.DOUBLE || kind == Type.Kind.FLOAT) && !cell.isNull(target, slot)) {
        double value = Double.longBitsToDouble(cell.word(target, slot));
        cell.setWord(target, slot, Order.canonicalBits(value));
      }
    }
  }
}
