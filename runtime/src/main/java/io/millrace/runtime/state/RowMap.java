package io.millrace.runtime.state;

import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import java.io.IOException;
import java.util.stream.IntStream;

/**
 * One row for each key, by linear probing: O(1) expected. A row lies at its key's own place, so the
 * two cache misses overlap, where a {@link KeyTable} has them in turn. The price is that places
 * change, and that at least half of them are empty.
 */
public final class RowMap {
  private static final int FREE = 0;

  public Rows rows;
  private Rows keys;
  private int[] hashes = new int[2];
  private int size;
  private final Memory memory;

  public RowMap(Shape key, Shape row, Memory memory) {
    this.memory = memory;
    keys = new Rows(key, hashes.length);
    rows = new Rows(row, hashes.length);
  }

  /** The place of the key at slot 0, until the next change; or a negative number. */
  public int find(Rows key) {
    int hash = hash(key);
    int place = home(hash);
    for (; hashes[place] != FREE; place = next(place)) {
      if (hashes[place] == hash && keys.equal(place, key, 0)) {
        return place;
      }
    }
    return ~place;
  }

  private static int hash(Rows key) {
    return key.hash(0) * 0x9E3779B9 | 1;
  }

  private int home(int hash) {
    return hash >>> (Integer.numberOfLeadingZeros(hashes.length) + 1);
  }

  private int next(int place) {
    return (place + 1) & (hashes.length - 1);
  }

  /** Takes a key that is new, and its row, both at slot 0. */
  public void add(Rows key, Rows row) {
    if (++size > hashes.length / 2) {
      grow();
    }
    put(hash(key), key, row, 0);
  }

  private void put(int hash, Rows fromKeys, Rows fromRows, int slot) {
    int place = home(hash);
    while (hashes[place] != FREE) {
      place = next(place);
    }
    hashes[place] = hash;
    keys.copy(place, fromKeys, slot);
    rows.copy(place, fromRows, slot);
  }

  private void grow() {
    int[] oldHashes = hashes;
    Rows oldKeys = keys;
    Rows oldRows = rows;
    memory.charge(
        hashes.length
            * (Integer.BYTES + keys.shape().estimatedBytes() + rows.shape().estimatedBytes()));
    hashes = new int[Math.multiplyExact(hashes.length, 2)];
    keys = new Rows(keys.shape(), hashes.length);
    rows = new Rows(rows.shape(), hashes.length);
    for (int place = 0; place < oldHashes.length; place++) {
      if (oldHashes[place] != FREE) {
        put(oldHashes[place], oldKeys, oldRows, place);
      }
    }
  }

  /** The rest of the run moves back into the hole, wherever that is not before its home. */
  public void remove(int place) {
    int mask = hashes.length - 1;
    int hole = place;
    for (int later = next(hole); hashes[later] != FREE; later = next(later)) {
      if (((later - home(hashes[later])) & mask) >= ((later - hole) & mask)) {
        hashes[hole] = hashes[later];
        keys.copy(hole, keys, later);
        rows.copy(hole, rows, later);
        hole = later;
      }
    }
    hashes[hole] = FREE;
    keys.release(hole);
    rows.release(hole);
    size--;
  }

  public void save(StateOutput out) throws IOException {
    int[] places =
        IntStream.range(0, hashes.length).filter(place -> hashes[place] != FREE).toArray();
    out.writeEach(
        size,
        i -> {
          out.writeRow(Role.KEY, keys, places[i]);
          out.writeRow(Role.RIGHT, rows, places[i]);
        });
  }

  /** Grows first: keys that come in the order of their hashes would pile up in a small table. */
  public void restore(StateInput in) throws IOException {
    int count = in.readInt();
    while (hashes.length / 2 < size + count) {
      grow();
    }
    Rows key = new Rows(keys.shape(), 1);
    Rows row = new Rows(rows.shape(), 1);
    for (int i = 0; i < count; i++) {
      in.readRow(Role.KEY, key, 0);
      in.readRow(Role.RIGHT, row, 0);
      add(key, row);
    }
  }
}
