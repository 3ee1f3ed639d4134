package io.millrace.runtime.checkpoint;

import io.millrace.runtime.row.Cell;
import org.jspecify.annotations.Nullable;

/**
 * A column or an accumulator, and where it lies in a row in memory. A checkpoint knows it by its
 * {@link SavedField} alone, so it may lie elsewhere in the program that restores it.
 *
 * @param nullMask its bit in the word at {@code nullWord}; 0 if it has none
 * @param holder the class of an accumulator that is an object
 */
public record StoredField(
    Fingerprint id,
    int word,
    int words,
    int ref,
    int refs,
    boolean nullable,
    int nullWord,
    long nullMask,
    @Nullable String holder) {
  public static StoredField of(Fingerprint id, Cell cell) {
    int refs = cell.isReference() ? 1 : 0;
    return new StoredField(
        id,
        cell.offset(),
        1 - refs,
        cell.offset(),
        refs,
        cell.column().nullable(),
        cell.nullOffset(),
        cell.nullMask(),
        null);
  }

  public StoredField knownAs(Fingerprint other) {
    return new StoredField(other, word, words, ref, refs, nullable, nullWord, nullMask, holder);
  }

  SavedField saved() {
    return new SavedField(id.hash(), words, refs, nullable, holder != null);
  }
}
