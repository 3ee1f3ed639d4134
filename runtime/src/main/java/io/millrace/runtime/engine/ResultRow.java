package io.millrace.runtime.engine;

import io.millrace.api.Column;
import io.millrace.api.Row;
import io.millrace.api.Type.Kind;
import io.millrace.runtime.mapping.RecordWriter;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.row.Cell;
import io.millrace.runtime.row.Layout;
import io.millrace.runtime.row.Reshape;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.text.Texts;
import io.millrace.runtime.value.Ticks;
import java.time.Instant;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A view of one row of a result. Only the engine moves it, and it never moves a copy. */
@SuppressWarnings("ReferenceEquality")
final class ResultRow implements Row {
  final Layout layout;
  private final Cell[] cells;
  private final Kind[] kinds;

  private Rows rows;
  private int slot;
  private long time;
  private int sign;

  ResultRow(Layout layout) {
    this.layout = layout;
    cells = layout.cells().toArray(Cell[]::new);
    kinds = layout.columns().stream().map(column -> column.type().kind()).toArray(Kind[]::new);
    rows = layout.newRow();
  }

  private ResultRow(ResultRow original) {
    layout = original.layout;
    cells = original.cells;
    kinds = original.kinds;
    rows = layout.newRow();
    rows.copy(0, original.rows, original.slot);
    time = original.time;
    sign = original.sign;
  }

  void show(long time, int sign, Rows rows, int slot) {
    this.time = time;
    this.sign = sign;
    this.slot = slot;
    if (this.rows != rows) { // storing a reference costs a write barrier
      this.rows = rows;
    }
  }

  <T> T write(RecordWriter<T> writer) {
    return writer.write(rows, slot);
  }

  void giveTo(Stage.Outlet outlet) {
    outlet.accept(time, sign, rows, slot);
  }

  void copyTo(Reshape reshape, Rows target) {
    reshape.copy(rows, slot, target, 0);
  }

  @Nullable Object carrier(int column) {
    return cells[column].get(rows, slot);
  }

  @Override
  public List<Column> columns() {
    return layout.columns();
  }

  @Override
  public Instant time() {
    return Ticks.toInstant(time);
  }

  @Override
  public long timeNanos() {
    return time;
  }

  @Override
  public boolean isRetraction() {
    return sign < 0;
  }

  @Override
  public boolean isNull(int column) {
    return cells[column].isNull(rows, slot);
  }

  @Override
  public boolean getBoolean(int column) {
    return cell(column, kinds[column] == Kind.BOOLEAN).requireWord(rows, slot) != 0;
  }

  @Override
  public int getInt(int column) {
    return (int) cell(column, kinds[column] == Kind.INT).requireWord(rows, slot);
  }

  @Override
  public long getLong(int column) {
    Kind kind = kinds[column];
    boolean fits = kind == Kind.BIGINT || kind == Kind.INT || kind == Kind.TIMESTAMP;
    return cell(column, fits).requireWord(rows, slot);
  }

  @Override
  public double getDouble(int column) {
    boolean fits = kinds[column] == Kind.DOUBLE || kinds[column] == Kind.FLOAT;
    return Double.longBitsToDouble(cell(column, fits).requireWord(rows, slot));
  }

  @Override
  public @Nullable String getString(int column) {
    return (String) cell(column, kinds[column] == Kind.VARCHAR).ref(rows, slot);
  }

  private Cell cell(int column, boolean fits) {
    if (!fits) {
      throw new IllegalArgumentException("this getter cannot read " + cells[column].column());
    }
    return cells[column];
  }

  @Override
  public @Nullable Object get(int column) {
    return cells[column].getJava(rows, slot);
  }

  @Override
  public @Nullable Object get(String column) {
    int index = layout.indexOf(column);
    if (index < 0) {
      throw new IllegalArgumentException(
          "no column is named " + column + "; there are " + columns());
    }
    return get(index);
  }

  @Override
  public ResultRow copy() {
    return new ResultRow(this);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ResultRow row
        && time == row.time
        && sign == row.sign
        && layout.equals(row.layout)
        && rows.equal(slot, row.rows, row.slot);
  }

  @Override
  public int hashCode() {
    return Long.hashCode(time) * 31 + rows.hash(slot);
  }

  @Override
  public String toString() {
    return (isRetraction() ? "-" : "") + describe(layout.cells(), rows, slot);
  }

  static String describe(List<Cell> cells, Rows rows, int slot) {
    StringJoiner text = new StringJoiner(", ", "{", "}");
    for (Cell cell : cells) {
      Object value = cell.get(rows, slot);
      Column column = cell.column();
      text.add(column.name() + "=" + (value == null ? "NULL" : Texts.format(column.type(), value)));
    }
    return text.toString();
  }
}
