package io.millrace.runtime.row;

import io.millrace.api.Column;
import java.util.ArrayList;
import java.util.List;

/**
 * Where each column lies in a row. A column is one word or one reference. The NULL flags of the
 * words follow them, 64 to a word; a NULL reference is null.
 */
public record Layout(List<Column> columns, List<Cell> cells, Shape shape) {
  public static Layout of(List<Column> columns) {
    int refs = (int) columns.stream().filter(Cell::takesReference).count();
    int values = columns.size() - refs;
    int flags = (int) columns.stream().filter(Cell::hasNullFlag).count();
    Shape shape = new Shape(values + (flags + Long.SIZE - 1) / Long.SIZE, refs);

    List<Cell> cells = new ArrayList<>();
    int word = 0;
    int ref = 0;
    int flag = 0;
    for (Column column : columns) {
      if (Cell.takesReference(column)) {
        cells.add(new Cell(column, shape.refs(), ref++, 0, 0, true));
      } else if (Cell.hasNullFlag(column)) {
        int flagWord = values + flag / Long.SIZE;
        cells.add(
            new Cell(column, shape.words(), word++, flagWord, 1L << (flag++ % Long.SIZE), false));
      } else {
        cells.add(new Cell(column, shape.words(), word++, 0, 0, false));
      }
    }
    return new Layout(List.copyOf(columns), List.copyOf(cells), shape);
  }

  public Cell cell(int column) {
    return cells.get(column);
  }

  /** The position of the column of that name, ignoring case, or -1. */
  public int indexOf(String name) {
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).name().equalsIgnoreCase(name)) {
        return i;
      }
    }
    return -1;
  }

  /** Room for one row, at slot 0. */
  public Rows newRow() {
    return new Rows(shape, 1);
  }
}
