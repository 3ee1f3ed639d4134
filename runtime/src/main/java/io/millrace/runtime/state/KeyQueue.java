package io.millrace.runtime.state;

import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import java.io.IOException;

/**
 * A queue of keys, in which the entries of one key are found by hashing: O(1 + those entries)
 * expected. Entries are numbered as they come, and each is linked to the one before it in its
 * bucket. So an entry leaves without touching the table: a number below the first ends a chain.
 */
public final class KeyQueue {
  /** In place of a link, for an entry that is never found. */
  private static final long UNLISTED = -1;

  /** The caller puts a key here, at slot 0, to add it or to find it. */
  private final Rows probe;

  /** Each entry has its link in the place of a time. */
  private final RowQueue keys;

  private final Memory memory;
  private long[] newest = new long[2];
  private long first = 1;

  public KeyQueue(Rows probe, Memory memory) {
    this.probe = probe;
    this.memory = memory;
    keys = new RowQueue(probe.shape(), memory);
  }

  /** Adds the probe, which has that hash. */
  public void add(int hash) {
    if (keys.size() >= newest.length / 2) {
      rehash();
    }
    keys.add(link(hash, keys.size()), probe, 0);
  }

  /** Adds an entry that has no key. */
  public void addUnlisted() {
    keys.add(UNLISTED);
  }

  private long link(int hash, int index) {
    long before = newest[bucket(hash)];
    newest[bucket(hash)] = first + index;
    return before;
  }

  private int bucket(int hash) {
    return (hash * 0x9E3779B9) >>> (Integer.numberOfLeadingZeros(newest.length) + 1);
  }

  private void rehash() {
    memory.charge((long) newest.length * Long.BYTES);
    newest = new long[Math.multiplyExact(newest.length, 2)];
    for (int index = 0; index < keys.size(); index++) {
      if (keys.time(index) != UNLISTED) {
        keys.setTime(index, link(keys.rows.hash(keys.slot(index)), index));
      }
    }
  }

  /** Lists the index of each entry that equals the probe, which has that hash; the newest first. */
  public void find(int hash, IntList found) {
    for (long index = newest[bucket(hash)] - first;
        index >= 0;
        index = keys.time((int) index) - first) {
      if (keys.rows.equal(keys.slot((int) index), probe, 0)) {
        found.add((int) index);
      }
    }
  }

  public void removeFirst() {
    keys.removeFirst();
    first++;
  }

  /** Writes the key of one entry, if it has one. */
  public void saveEntry(StateOutput out, int index) throws IOException {
    out.writeBoolean(keys.time(index) != UNLISTED);
    if (keys.time(index) != UNLISTED) {
      out.writeRow(Role.KEY, keys.rows, keys.slot(index));
    }
  }

  public void restoreEntry(StateInput in) throws IOException {
    if (in.readBoolean()) {
      in.readRow(Role.KEY, probe, 0);
      add(probe.hash(0));
    } else {
      addUnlisted();
    }
  }
}
