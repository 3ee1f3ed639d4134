package io.millrace.runtime.row;

import io.millrace.api.Column;
import io.millrace.runtime.value.Carrier;
import io.millrace.runtime.value.JavaValues;
import io.millrace.runtime.value.ValueException;
import org.jspecify.annotations.Nullable;

/**
 * One column's place in a row, for Java code that reads or writes it. The word of a NULL is 0.
 *
 * @param stride the words, or the references, of a whole row
 * @param nullMask the column's bit in the word at {@code nullOffset}; 0 if it has none
 */
public record Cell(
    Column column, int stride, int offset, int nullOffset, long nullMask, boolean isReference) {
  static boolean takesReference(Column column) {
    return Carrier.of(column.type()) == Carrier.REFERENCE;
  }

  static boolean hasNullFlag(Column column) {
    return column.nullable() && !takesReference(column);
  }

  public boolean isNull(Rows rows, int slot) {
    if (isReference) {
      return ref(rows, slot) == null;
    }
    return nullMask != 0 && (rows.words[slot * stride + nullOffset] & nullMask) != 0;
  }

  public long word(Rows rows, int slot) {
    return rows.words[slot * stride + offset];
  }

  /** The word of a column that a caller needs as a primitive. */
  public long requireWord(Rows rows, int slot) {
    if (nullMask != 0 && (rows.words[slot * stride + nullOffset] & nullMask) != 0) {
      throw new IllegalStateException(
          "column " + column.name() + " is NULL, which a primitive cannot hold");
    }
    return word(rows, slot);
  }

  public @Nullable Object ref(Rows rows, int slot) {
    return rows.refs[slot * stride + offset];
  }

  /** The value, boxed as its carrier. */
  public @Nullable Object get(Rows rows, int slot) {
    if (isReference) {
      return ref(rows, slot);
    }
    return isNull(rows, slot) ? null : Carrier.of(column.type()).box(word(rows, slot));
  }

  public void setWord(Rows rows, int slot, long word) {
    rows.words[slot * stride + offset] = word;
    if (nullMask != 0) {
      rows.words[slot * stride + nullOffset] &= ~nullMask;
    }
  }

  public void setRef(Rows rows, int slot, @Nullable Object value) {
    if (value == null) {
      requireNullable();
    }
    rows.refs[slot * stride + offset] = value;
  }

  /** Takes a value that is boxed as the column's carrier. */
  public void set(Rows rows, int slot, @Nullable Object value) {
    if (isReference) {
      setRef(rows, slot, value);
    } else if (value != null) {
      setWord(rows, slot, Carrier.of(column.type()).word(value));
    } else {
      requireNullable();
      rows.words[slot * stride + offset] = 0;
      rows.words[slot * stride + nullOffset] |= nullMask;
    }
  }

  /** The value as users see it. */
  public @Nullable Object getJava(Rows rows, int slot) {
    return JavaValues.toJava(column.type(), get(rows, slot));
  }

  /** Takes a user's value; fails if it does not fit. */
  public void setJava(Rows rows, int slot, @Nullable Object value) {
    Object carrier;
    try {
      carrier = JavaValues.toCarrier(column.type(), value);
    } catch (ValueException e) {
      throw new ValueException("column " + column.name() + ": " + e.getMessage());
    }
    set(rows, slot, carrier);
  }

  private void requireNullable() {
    if (!column.nullable()) {
      throw missing(column);
    }
  }

  public static ValueException missing(Column column) {
    return new ValueException("column " + column.name() + " has no value, and cannot be NULL");
  }
}
