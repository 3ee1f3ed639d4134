package io.millrace.runtime.mapping;

import io.millrace.api.Column;
import io.millrace.api.RowWriter;
import io.millrace.api.Type.Kind;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.Ticks;
import io.millrace.runtime.value.ValueException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a row from its values in turn. A value that does not fit is held against the row. */
public final class Appender implements RowWriter {
  private final Intake intake;
  private final Consumer<Appender> sender;
  private final Rows row;
  private final Cell[] cells;
  private final Kind[] kinds;
  private final long[] ticksPerUnit;
  private int count;
  private @Nullable ValueException fault;

  /** The sender is to read the row with {@link #copyTo}. */
  public Appender(Intake intake, Rows row, Consumer<Appender> sender) {
    this.intake = intake;
    this.row = row;
    this.sender = sender;
    cells = intake.cells().toArray(Cell[]::new);
    kinds = columns().stream().map(column -> column.type().kind()).toArray(Kind[]::new);
    ticksPerUnit = Stream.of(cells).mapToLong(intake::ticksPerUnit).toArray();
  }

  @Override
  public List<Column> columns() {
    return intake.cells().stream().map(Cell::column).toList();
  }

  private boolean nextIs(Kind kind) {
    return count < kinds.length && kinds[count] == kind;
  }

  private Appender addWord(long word) {
    cells[count++].setWord(row, 0, word);
    return this;
  }

  @Override
  public RowWriter add(long value) {
    if (nextIs(Kind.BIGINT) || (nextIs(Kind.INT) && value == (int) value)) {
      return addWord(value);
    }
    boolean isCount = nextIs(Kind.TIMESTAMP) && ticksPerUnit[count] > 0;
    long ticks = isCount ? Ticks.times(value, ticksPerUnit[count]) : Ticks.NEVER;
    return isTime(ticks) ? addWord(ticks) : addObject(value);
  }

  private static boolean isTime(long ticks) {
    return ticks != Ticks.NEVER && ticks != Ticks.DAWN;
  }

  @Override
  public RowWriter add(double value) {
    return nextIs(Kind.DOUBLE) ? addWord(Double.doubleToRawLongBits(value)) : addObject(value);
  }

  @Override
  public RowWriter add(@Nullable String value) {
    if (value == null || !nextIs(Kind.VARCHAR)) {
      return addObject(value);
    }
    cells[count++].setRef(row, 0, value);
    return this;
  }

  @Override
  public RowWriter addEpochNanos(long nanos) {
    return nextIs(Kind.TIMESTAMP) && isTime(nanos)
        ? addWord(nanos)
        : addObject(Ticks.toInstant(nanos));
  }

  @Override
  public RowWriter addObject(@Nullable Object value) {
    try {
      if (count < cells.length && fault == null) {
        intake.set(cells[count], row, 0, value);
      }
    } catch (ValueException e) {
      fault = e;
    }
    count++;
    return this;
  }

  @Override
  public void send() {
    sender.accept(this);
  }

  /** Ends the row, so that a listener of it may begin another. */
  public void copyTo(Rows into) {
    int added = count;
    ValueException first = fault;
    count = 0;
    fault = null;
    if (first != null) {
      throw first;
    }
    intake.requireCount(added);
    into.copy(0, row, 0);
  }

  /** What a rejection shows of the row. */
  @Override
  public String toString() {
    return "";
  }
}
