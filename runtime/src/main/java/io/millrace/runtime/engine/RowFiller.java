package io.millrace.runtime.engine;

import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.Binary;
import io.millrace.runtime.value.Nested;
import io.millrace.runtime.value.ValueException;
import io.millrace.spi.RowBuilder;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts the values that a connector has read into a row of a stream's intake. */
@SuppressWarnings("ReferenceEquality")
class RowFiller implements RowBuilder {
  private final Cell[] cells;

  /** The NOT NULL columns, and for each column the number of the row that last set it. */
  private final int[] required;

  private final long[] setIn;
  private final Rows blank;
  private Rows rows;
  private int slot;
  private long row;
  private long extraBytes;
  private @Nullable String misfit;

  RowFiller(Channel channel) {
    cells = channel.cells().toArray(Cell[]::new);
    required =
        IntStream.range(0, cells.length).filter(i -> !cells[i].column().nullable()).toArray();
    setIn = new long[cells.length];
    blank = channel.intake.newRow();
    Stream.of(cells).filter(c -> c.column().nullable()).forEach(c -> c.set(blank, 0, null));
    rows = blank;
  }

  /** Starts a row, as all NULL. */
  final void begin(Rows into, int at) {
    moveTo(into, at);
    row++;
    extraBytes = 0;
    misfit = null;
    rows.copy(slot, blank, 0);
  }

  /** Goes on with a copy of the row. */
  final void moveTo(Rows into, int at) {
    if (rows != into) { // storing a reference costs a write barrier
      rows = into;
    }
    slot = at;
  }

  /** The bytes of the row's text, which its shape does not tell. */
  final long extraBytes() {
    return extraBytes;
  }

  /** Throws ValueException if a value did not fit, or one that cannot be NULL is missing. */
  final void requireComplete() {
    if (misfit != null) {
      throw new ValueException(misfit);
    }
    for (int column : required) {
      if (setIn[column] != row) {
        throw Cell.missing(cells[column].column());
      }
    }
  }

  /** The values that were set. */
  final String describe() {
    List<Cell> present =
        IntStream.range(0, cells.length)
            .filter(i -> setIn[i] == row)
            .mapToObj(i -> cells[i])
            .toList();
    return ResultRow.describe(present, rows, slot);
  }

  private Cell set(int column) {
    setIn[column] = row;
    return cells[column];
  }

  @Override
  public final void setBoolean(int column, boolean value) {
    setLong(column, value ? 1 : 0);
  }

  @Override
  public final void setLong(int column, long value) {
    set(column).setWord(rows, slot, value);
  }

  @Override
  public final void setDouble(int column, double value) {
    setLong(column, Double.doubleToRawLongBits(value));
  }

  @Override
  public final void setString(int column, String value) {
    set(column).setRef(rows, slot, value);
    extraBytes += value.length();
  }

  @Override
  public final void setBytes(int column, byte[] value) {
    setString(column, Binary.of(value));
  }

  @Override
  public final void setValue(int column, Object value) {
    try {
      set(column).setJava(rows, slot, value);
      extraBytes += Nested.estimatedBytes(value);
    } catch (ValueException e) {
      misfit = misfit == null ? e.getMessage() : misfit;
    }
  }
}
