package io.millrace.runtime.row;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rows of one shape, side by side in two arrays and addressed by slot. Generated code knows the
 * layout and indexes the arrays itself; everything here works on any layout. Most rows are narrow,
 * and a loop costs more to set up than one element does to handle.
 */
@SuppressWarnings("ReferenceEquality")
public class Rows {
  private static final long[] NO_WORDS = {};
  private static final @Nullable Object[] NO_REFS = {};

  public long[] words = NO_WORDS;
  public @Nullable Object[] refs = NO_REFS;

  private final int wordsPerRow;
  private final int refsPerRow;

  public Rows(Shape shape, int capacity) {
    wordsPerRow = shape.words();
    refsPerRow = shape.refs();
    resize(capacity);
  }

  public final Shape shape() {
    return new Shape(wordsPerRow, refsPerRow);
  }

  /** Keeps the rows that fit. New rows are all zero. */
  public final void resize(int capacity) {
    if (wordsPerRow > 0) {
      words = Arrays.copyOf(words, Math.multiplyExact(capacity, wordsPerRow));
    }
    if (refsPerRow > 0) {
      refs = Arrays.copyOf(refs, Math.multiplyExact(capacity, refsPerRow));
    }
  }

  /** Sets a row from one of the same shape. */
  public final void copy(int slot, Rows from, int fromSlot) {
    if (wordsPerRow == 1) {
      words[slot] = from.words[fromSlot];
    } else if (wordsPerRow > 1) {
      copyWords(from.words, fromSlot * wordsPerRow, slot * wordsPerRow);
    }
    if (refsPerRow == 1) {
      Object ref = from.refs[fromSlot];
      if (refs[slot] != ref) { // storing a reference costs a type check and a write barrier
        refs[slot] = ref;
      }
    } else if (refsPerRow > 1) {
      System.arraycopy(from.refs, fromSlot * refsPerRow, refs, slot * refsPerRow, refsPerRow);
    }
  }

  /** Up to four words are the first two and the last two. */
  private void copyWords(long[] from, int source, int target) {
    if (wordsPerRow > 4) {
      System.arraycopy(from, source, words, target, wordsPerRow);
      return;
    }
    int last = wordsPerRow - 1;
    words[target] = from[source];
    words[target + 1] = from[source + 1];
    words[target + last - 1] = from[source + last - 1];
    words[target + last] = from[source + last];
  }

  /** Sets a run of rows from a run of the same shape. */
  public final void copy(int slot, Rows from, int fromSlot, int count) {
    System.arraycopy(
        from.words, fromSlot * wordsPerRow, words, slot * wordsPerRow, count * wordsPerRow);
    System.arraycopy(from.refs, fromSlot * refsPerRow, refs, slot * refsPerRow, count * refsPerRow);
  }

  /** Lets go of what a row refers to. */
  public final void release(int slot) {
    if (refsPerRow == 1) {
      refs[slot] = null;
    } else if (refsPerRow > 1) {
      Arrays.fill(refs, slot * refsPerRow, (slot + 1) * refsPerRow, null);
    }
  }

  /** Reads the start of a row, to bring it into the cache; returns something of it. */
  public final long prefetch(int slot) {
    return (wordsPerRow > 0 ? words[slot * wordsPerRow] : 0)
        + (refsPerRow > 0 && refs[slot * refsPerRow] == null ? 1 : 0);
  }

  /** Sets a row to all zero. */
  public final void clear(int slot) {
    Arrays.fill(words, slot * wordsPerRow, (slot + 1) * wordsPerRow, 0);
    release(slot);
  }

  /** Compares words bit by bit, so the rows' doubles must have been stored in canonical form. */
  public final boolean equal(int slot, Rows other, int otherSlot) {
    if (wordsPerRow > 0 && words[slot * wordsPerRow] != other.words[otherSlot * wordsPerRow]) {
      return false;
    }
    for (int i = 1; i < wordsPerRow; i++) {
      if (words[slot * wordsPerRow + i] != other.words[otherSlot * wordsPerRow + i]) {
        return false;
      }
    }
    for (int i = 0; i < refsPerRow; i++) {
      if (!Objects.equals(refs[slot * refsPerRow + i], other.refs[otherSlot * refsPerRow + i])) {
        return false;
      }
    }
    return true;
  }

  /** For a row of one word or one reference, this is that value's own hash. */
  public final int hash(int slot) {
    int hash = 0;
    for (int i = 0; i < wordsPerRow; i++) {
      hash = hashWord(words[slot * wordsPerRow + i] + ((long) hash << 16));
    }
    for (int i = 0; i < refsPerRow; i++) {
      hash = hash * 0x2C1B3C6D + Objects.hashCode(refs[slot * refsPerRow + i]);
    }
    return hash;
  }

  public static int hashWord(long word) {
    return (int) (((word ^ (word >>> 32)) * 0x9E3779B97F4A7C15L) >>> 32);
  }
}
