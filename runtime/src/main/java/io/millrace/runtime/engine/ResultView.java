package io.millrace.runtime.engine;

import io.millrace.api.Column;
import io.millrace.api.Row;
import io.millrace.runtime.row.Layout;
import io.millrace.runtime.row.Rows;
import java.util.List;

/** Shows stored results to a sink that is outside any engine. */
public final class ResultView {
  private final ResultRow row;

  public ResultView(List<Column> columns) {
    row = new ResultRow(Layout.of(columns));
  }

  /** The row is valid until the next call. */
  public Row of(long time, int sign, Rows rows, int slot) {
    row.show(time, sign, rows, slot);
    return row;
  }
}
