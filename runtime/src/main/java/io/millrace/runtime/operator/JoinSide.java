package io.millrace.runtime.operator;

import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.Chains;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.Longs;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.state.Slots;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows of one side of a {@link Pairing}, in a list for each key. */
public final class JoinSide {
  /** How rows are kept. */
  public enum Store {
    /** They are not: the side is the stream of a lookup. */
    NOTHING,
    /** A key has one row at most, which is kept at the key's own slot. */
    UNIQUE,
    /** The row that leaves is the oldest of its key. */
    QUEUES,
    /** Any row can leave, so rows are hashed, and equal ones counted. */
    HASHED
  }

  /** The caller puts an arriving or leaving row here, at slot 0. */
  public final Rows incoming;

  /** The caller fills it with NULLs, if the other side is preserved. */
  public final Rows padding;

  final Store store;

  /** Whether a row without a partner is in the result. */
  final boolean preserved;

  final Rows rows;
  private final int wordsPerRow;
  private final Chains byKey;
  private final Longs copies;

  /** The copies of rows that each row matches, if the side is preserved. */
  final Longs partners;

  final Slots slots;
  private final @Nullable KeyTable hashed;

  /** The copies beyond each row's first. While there are none, a probe saves a cache miss. */
  private long repeats;

  /** See {@link #band}. A side that keeps many rows of a key also sorts them by that word. */
  private int bandWord;

  private long below;
  private long above;
  private @Nullable BandIndex sorted;
  private final Slots keySlots;

  JoinSide(Shape shape, Store store, boolean preserved, KeyTable keys, Memory memory) {
    this.store = store;
    keySlots = keys.slots();
    this.preserved = preserved;
    wordsPerRow = shape.words();
    hashed = store == Store.HASHED ? new KeyTable(shape, memory) : null;
    slots =
        hashed != null ? hashed.slots() : store == Store.UNIQUE ? keys.slots() : new Slots(memory);
    rows = hashed == null ? slots.rows(shape) : hashed.keys;
    incoming = hashed == null ? new Rows(shape, 1) : hashed.probe;
    padding = new Rows(shape, 1);
    byKey = new Chains(keys.slots(), slots);
    copies = slots.longs();
    partners = slots.longs();
  }

  /**
   * Says that a row's partners are at most so far below and above one of its words. The other side
   * is told too, before any row comes. NULL is 0 here, and is left for the condition to refuse.
   */
  public void band(int word, long mostBelow, long mostAbove) {
    bandWord = word;
    below = mostBelow;
    above = mostAbove;
    sorted = store == Store.QUEUES || store == Store.HASHED ? new BandIndex(keySlots, slots) : null;
  }

  private long bandValue(Rows some, int slot) {
    return some.words[slot * wordsPerRow + bandWord];
  }

  int insert(int key, long count) {
    int slot;
    if (hashed == null) {
      slot = store == Store.UNIQUE ? key : slots.allocate();
      rows.copy(slot, incoming, 0);
    } else {
      slot = hashed.internProbe();
      repeats += count;
      if (copies.add(slot, count) > count) {
        return slot;
      }
      repeats--;
    }
    if (key != Slots.NONE) {
      byKey.addLast(key, slot);
      if (sorted != null) {
        sorted.add(key, slot, bandValue(rows, slot));
      }
    }
    return slot;
  }

  boolean isEmpty(int key) {
    return byKey.size(key) == 0;
  }

  int first(int key) {
    return store == Store.UNIQUE && !isEmpty(key) ? key : byKey.first(key);
  }

  /** The first that may be a partner of a row of the other side. */
  int firstFor(int key, JoinSide other, Rows its, int slot) {
    return sorted == null
        ? first(key)
        : sorted.first(key, other.bandValue(its, slot), other.below, other.above);
  }

  int next(int slot) {
    if (sorted != null) {
      return sorted.next(slot);
    }
    return store == Store.UNIQUE ? Slots.NONE : byKey.next(slot);
  }

  long copies(int slot) {
    return repeats == 0 ? 1 : copies.get(slot);
  }

  int findLeaving(int key) {
    return hashed == null ? byKey.first(key) : hashed.findProbe();
  }

  void remove(int key, int slot) {
    if (hashed != null && copies.add(slot, -1) > 0) {
      repeats--;
      return;
    }
    if (key != Slots.NONE) {
      byKey.remove(key, slot);
      if (sorted != null) {
        sorted.remove(key, slot);
      }
    }
    if (hashed == null) {
      rows.release(slot);
    } else {
      hashed.remove(slot);
    }
    if (store == Store.QUEUES) {
      slots.free(slot);
    }
  }

  void save(StateOutput out, Role role, int key) throws IOException {
    out.writeInt(byKey.size(key));
    for (int slot = byKey.first(key); slot != Slots.NONE; slot = byKey.next(slot)) {
      out.writeRow(role, rows, slot);
      out.writeLong(copies(slot));
      out.writeLong(partners.get(slot));
    }
  }

  void restore(StateInput in, Role role, int key) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      in.readRow(role, incoming, 0);
      int slot = insert(key, in.readLong());
      partners.set(slot, in.readLong());
    }
  }
}
