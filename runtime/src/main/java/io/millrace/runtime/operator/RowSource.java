package io.millrace.runtime.operator;

import io.millrace.runtime.row.Rows;

/** An operator whose results are rows that it holds. */
public abstract class RowSource extends Operator {
  protected RowSource(Stage stage) {
    super(stage);
  }

  /** Generated: carries a row onward. */
  protected abstract void emit(Rows rows, int slot, int sign);
}
