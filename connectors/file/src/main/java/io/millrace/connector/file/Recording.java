package io.millrace.connector.file;

import static java.util.Objects.requireNonNull;

import io.millrace.spi.RowBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Keeps the values that one thread has read, for another to hand over. */
final class Recording implements RowBuilder {
  private static final int BOOLEAN = 0;
  private static final int LONG = 1;
  private static final int DOUBLE = 2;
  private static final int STRING = 3;
  private static final int VALUE = 4;
  private static final int KIND_BITS = 3;

  /** Each call's column, above its kind. */
  private int[] calls = new int[64];

  private long[] words = new long[calls.length];
  private @Nullable Object[] refs = new Object[calls.length];
  private int size;

  int size() {
    return size;
  }

  void truncate(int newSize) {
    size = newSize;
  }

  /** Repeats a range of the calls. */
  void replay(int from, int to, RowBuilder row) {
    for (int i = from; i < to; i++) {
      int column = calls[i] >>> KIND_BITS;
      switch (calls[i] & ((1 << KIND_BITS) - 1)) {
        case BOOLEAN -> row.setBoolean(column, words[i] != 0);
        case LONG -> row.setLong(column, words[i]);
        case DOUBLE -> row.setDouble(column, Double.longBitsToDouble(words[i]));
        case STRING -> row.setString(column, (String) requireNonNull(refs[i]));
        default -> row.setValue(column, requireNonNull(refs[i]));
      }
    }
  }

  private void addWord(int column, int kind, long word) {
    if (size == calls.length) {
      calls = Arrays.copyOf(calls, 2 * size);
      words = Arrays.copyOf(words, 2 * size);
      refs = Arrays.copyOf(refs, 2 * size);
    }
    calls[size] = (column << KIND_BITS) | kind;
    words[size++] = word;
  }

  private void addRef(int column, int kind, Object ref) {
    addWord(column, kind, 0);
    refs[size - 1] = ref;
  }

  @Override
  public void setBoolean(int column, boolean value) {
    addWord(column, BOOLEAN, value ? 1 : 0);
  }

  @Override
  public void setLong(int column, long value) {
    addWord(column, LONG, value);
  }

  @Override
  public void setDouble(int column, double value) {
    addWord(column, DOUBLE, Double.doubleToRawLongBits(value));
  }

  @Override
  public void setString(int column, String value) {
    addRef(column, STRING, value);
  }

  @Override
  public void setBytes(int column, byte[] value) {
    setValue(column, value);
  }

  @Override
  public void setValue(int column, Object value) {
    addRef(column, VALUE, value);
  }
}
