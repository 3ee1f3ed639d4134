package io.millrace.runtime.checkpoint;

import io.millrace.runtime.row.Rows;
import java.io.IOException;
import java.io.OutputStream;
import java.util.BitSet;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Writes the part of a state that belongs to some keys. An entry goes with the first row in it that
 * has a key. One that has a list before any such row is everybody's, and the list is divided.
 */
public final class Share extends StateOutput {
  /** Whether a row's key is among those of the share. */
  public interface Keys {
    boolean have(Rows rows, int slot);
  }

  private enum Owner {
    NOBODY,
    THIS,
    ANOTHER,
    EVERYBODY
  }

  private final StateOutput target;
  private final @Nullable Role keyed;
  private final Keys keys;
  private final boolean takesKeyless;
  private final OutputStream nowhere = OutputStream.nullOutputStream();
  private boolean isLooking;
  private boolean isInOwnEntry;
  private Owner found = Owner.NOBODY;

  private Share(StateOutput target, @Nullable Role keyed, Keys keys, boolean takesKeyless) {
    super(target);
    this.target = target;
    this.keyed = keyed;
    this.keys = keys;
    this.takesKeyless = takesKeyless;
  }

  /**
   * A share of a state in which the rows of one role, or of none, have keys.
   *
   * @param takesKeyless whether it gets the entries that have no key; one share of a state must
   */
  public static Frame.Saver of(
      Frame.Saver whole, @Nullable Role keyed, Keys keys, boolean takesKeyless) {
    return out -> whole.save(new Share(out, keyed, keys, takesKeyless));
  }

  @Override
  public void writeRow(Role role, Rows rows, int slot) throws IOException {
    if (!isLooking) {
      target.writeRow(role, rows, slot);
    } else if (role == keyed && found == Owner.NOBODY) {
      found = keys.have(rows, slot) ? Owner.THIS : Owner.ANOTHER;
    }
  }

  @Override
  public void writeCount(int count, Entry entry) throws IOException {
    writeInt(isInOwnEntry ? count : select(count, entry, new BitSet()).cardinality());
  }

  @Override
  public void writeEach(int count, IntToLongFunction timeOf, Entry entry) throws IOException {
    if (isLooking) {
      found = found == Owner.NOBODY ? Owner.EVERYBODY : found;
    } else if (isInOwnEntry) {
      super.writeEach(count, timeOf, entry);
    } else {
      BitSet common = new BitSet();
      BitSet taken = select(count, entry, common);
      writeInt(taken.cardinality());
      for (int i = taken.nextSetBit(0); i >= 0; i = taken.nextSetBit(i + 1)) {
        isInOwnEntry = !common.get(i);
        entry.write(i);
        isInOwnEntry = false;
      }
    }
  }

  /** Finds the entries that it takes by having them written to nowhere. */
  private BitSet select(int count, Entry entry, BitSet common) throws IOException {
    BitSet taken = new BitSet();
    isLooking = true;
    out = nowhere;
    for (int i = 0; i < count; i++) {
      found = Owner.NOBODY;
      entry.write(i);
      common.set(i, found == Owner.EVERYBODY);
      taken.set(i, found == Owner.NOBODY ? takesKeyless : found != Owner.ANOTHER);
    }
    out = target;
    isLooking = false;
    return taken;
  }
}
