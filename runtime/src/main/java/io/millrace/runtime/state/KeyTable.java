package io.millrace.runtime.state;

import static io.millrace.runtime.state.Slots.NONE;

import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives each distinct key a slot, by chained hashing: O(1) expected. A key of one word or one
 * reference is passed as such; any other is first written to {@link #probe}.
 */
@SuppressWarnings("ReferenceEquality")
public final class KeyTable {
  /** Up to this many buckets a table is kept sparse, since a collision is a mispredicted branch. */
  private static final int SPARSE_BUCKETS = 1 << 15;

  private static final int MAX_BUCKETS = 1 << 30;
  private static final int LARGE = 1 << 13;

  public final Rows keys;
  public final Rows probe;

  private final Slots slots;
  private final Ints hashes;
  private final Ints next;
  private int[] buckets = {NONE, NONE};
  private int shift = Integer.SIZE - 1;

  public KeyTable(Shape shape, Memory memory) {
    slots = new Slots(memory);
    keys = slots.rows(shape);
    probe = new Rows(shape, 1);
    hashes = slots.ints();
    next = slots.ints();
  }

  /** Makes columns with a place for each key. */
  public Slots slots() {
    return slots;
  }

  /** The slot of a key of one reference, or {@link Slots#NONE}. */
  public int findRef(@Nullable Object key) {
    int hash = key instanceof String text ? text.hashCode() : Objects.hashCode(key);
    int slot = buckets[bucket(hash)];
    while (slot != NONE
        && keys.refs[slot] != key
        && !(hashes.get(slot) == hash && Objects.equals(key, keys.refs[slot]))) {
      slot = next.get(slot);
    }
    return slot;
  }

  /** The slot of a key of one word, or {@link Slots#NONE}. */
  public int findWord(long key) {
    int slot = buckets[bucket(Rows.hashWord(key))];
    while (slot != NONE && keys.words[slot] != key) {
      slot = next.get(slot);
    }
    return slot;
  }

  /** The slot of the key in {@link #probe}, or {@link Slots#NONE}. */
  public int findProbe() {
    return find(probe.hash(0));
  }

  private int find(int hash) {
    int slot = buckets[bucket(hash)];
    while (slot != NONE && !(hashes.get(slot) == hash && keys.equal(slot, probe, 0))) {
      slot = next.get(slot);
    }
    return slot;
  }

  /** As {@link #findRef}, and adds a key that is new. */
  public int internRef(@Nullable Object key) {
    int slot = findRef(key);
    if (slot == NONE) {
      slot = add(Objects.hashCode(key));
      keys.refs[slot] = key;
    }
    return slot;
  }

  /** As {@link #findWord}, and adds a key that is new. */
  public int internWord(long key) {
    int slot = findWord(key);
    if (slot == NONE) {
      slot = add(Rows.hashWord(key));
      keys.words[slot] = key;
    }
    return slot;
  }

  /** As {@link #findProbe}, and adds a key that is new. */
  public int internProbe() {
    int hash = probe.hash(0);
    int slot = find(hash);
    if (slot == NONE) {
      slot = add(hash);
      keys.copy(slot, probe, 0);
    }
    return slot;
  }

  /** As {@link #internProbe}, for a key that is in other rows. */
  public int intern(Rows from, int slot) {
    probe.copy(0, from, slot);
    return internProbe();
  }

  /** Whether it is past what a processor's nearer caches hold. */
  public boolean isLarge() {
    return slots.size() > LARGE;
  }

  /**
   * Reads what finding these keys will need, with no branch, so that the cache misses overlap.
   * Gives the likely slot of each, and returns a sum that the caller must keep.
   */
  public long prefetch(Rows wanted, int count, int[] guesses) {
    for (int i = 0; i < count; i++) {
      guesses[i] = bucket(wanted.hash(i));
    }
    for (int i = 0; i < count; i++) {
      guesses[i] = buckets[guesses[i]] & ~(buckets[guesses[i]] >> 31);
    }
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += hashes.get(guesses[i]) + keys.prefetch(guesses[i]);
    }
    return sum;
  }

  private int bucket(int hash) {
    return (hash * 0x9E3779B9) >>> shift;
  }

  private int add(int hash) {
    if (isCrowded(slots.size() + 1L, buckets.length)) {
      rehash(2 * buckets.length);
    }
    int slot = slots.allocate();
    hashes.set(slot, hash);
    link(slot);
    return slot;
  }

  private void link(int slot) {
    int bucket = bucket(hashes.get(slot));
    next.set(slot, buckets[bucket]);
    buckets[bucket] = slot;
  }

  private static boolean isCrowded(long keyCount, int bucketCount) {
    return keyCount * (bucketCount < SPARSE_BUCKETS ? 16 : 4) > bucketCount
        && bucketCount < MAX_BUCKETS;
  }

  private void rehash(int bucketCount) {
    IntList used = usedSlots();
    buckets = new int[bucketCount];
    shift = Integer.numberOfLeadingZeros(bucketCount) + 1;
    Arrays.fill(buckets, NONE);
    for (int i = 0; i < used.size(); i++) {
      link(used.get(i));
    }
  }

  public void remove(int slot) {
    int bucket = bucket(hashes.get(slot));
    int before = buckets[bucket];
    if (before == slot) {
      buckets[bucket] = next.get(slot);
    } else {
      while (next.get(before) != slot) {
        before = next.get(before);
      }
      next.set(before, next.get(slot));
    }
    keys.release(slot);
    slots.free(slot);
  }

  /** Costs as much as the most keys held since the last call, whatever the capacity. */
  public void clear() {
    for (int slot = 0; slot < slots.limit(); slot++) {
      buckets[bucket(hashes.get(slot))] = NONE;
      keys.release(slot);
    }
    slots.freeAll();
  }

  /** The slot of every key, in no particular order. */
  public IntList usedSlots() {
    return slots.used();
  }

  public void writeKey(StateOutput out, int slot) throws IOException {
    out.writeRow(Role.KEY, keys, slot);
  }

  /** The slot of a key that {@link #writeKey} wrote, which is added if it is new. */
  public int readKey(StateInput in) throws IOException {
    in.readRow(Role.KEY, probe, 0);
    return internProbe();
  }

  /** Writes or reads what belongs to one key. */
  public interface Transfer {
    void of(int slot) throws IOException;
  }

  /** Writes each key, and then what belongs to it. */
  public void save(StateOutput out, Transfer rest) throws IOException {
    IntList used = usedSlots();
    out.writeEach(
        used.size(),
        i -> {
          writeKey(out, used.get(i));
          rest.of(used.get(i));
        });
  }

  public void restore(StateInput in, Transfer rest) throws IOException {
    int count = in.readInt();
    int bucketCount = buckets.length;
    while (isCrowded((long) slots.size() + count, bucketCount)) {
      bucketCount *= 2;
    }
    if (bucketCount > buckets.length) {
      rehash(bucketCount);
    }
    for (int i = 0; i < count; i++) {
      rest.of(readKey(in));
    }
  }
}
