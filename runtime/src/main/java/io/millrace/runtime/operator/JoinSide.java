package io.millrace.runtime.operator;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.Chains;
import io.millrace.runtime.state.KeyTable;
import io.millrace.runtime.state.Longs;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.state.Slots;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows of one side of a {@link Join}, in a list for each key. */
public final class JoinSide {
  /** How rows are kept. */
  public enum Store {
    /** They are not: the side is the stream of a lookup. */
    NOTHING,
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
  final Chains byKey;
  final Longs copies;

  /** The copies of rows that each row matches, if the side is preserved. */
  final Longs partners;

  private final Slots slots;
  private final @Nullable KeyTable hashed;

  JoinSide(Shape shape, Store store, boolean preserved, KeyTable keys, Memory memory) {
    this.store = store;
    this.preserved = preserved;
    hashed = store == Store.HASHED ? new KeyTable(shape, memory) : null;
    slots = hashed == null ? new Slots(memory) : hashed.slots();
    rows = hashed == null ? slots.rows(shape) : hashed.keys;
    incoming = hashed == null ? new Rows(shape, 1) : hashed.probe;
    padding = new Rows(shape, 1);
    byKey = new Chains(keys.slots(), slots);
    copies = slots.longs();
    partners = slots.longs();
  }

  int insert(int key, long count) {
    int slot;
    if (hashed == null) {
      slot = slots.allocate();
      rows.copy(slot, incoming, 0);
    } else {
      slot = hashed.internProbe();
    }
    if (copies.add(slot, count) == count) {
      byKey.addLast(key, slot);
    }
    return slot;
  }

  int findLeaving(int key) {
    return hashed == null ? byKey.first(key) : hashed.findProbe();
  }

  void remove(int key, int slot) {
    if (copies.add(slot, -1) > 0) {
      return;
    }
    byKey.remove(key, slot);
    if (hashed == null) {
      rows.release(slot);
      slots.free(slot);
    } else {
      hashed.remove(slot);
    }
  }

  void save(DataOutput out, int key) throws IOException {
    out.writeInt(byKey.size(key));
    for (int slot = byKey.first(key); slot != Slots.NONE; slot = byKey.next(slot)) {
      rows.write(out, slot);
      out.writeLong(copies.get(slot));
      out.writeLong(partners.get(slot));
    }
  }

  void restore(DataInput in, int key) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      incoming.read(in, 0);
      int slot = insert(key, in.readLong());
      partners.set(slot, in.readLong());
    }
  }
}
