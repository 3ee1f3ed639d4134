package io.millrace.flink.shuffle;

import io.millrace.runtime.row.Rows;

/** Takes rows that are valid only during the call. */
public interface RowTarget {
  /**
   * Takes a row of one of the inputs.
   *
   * @param order its place among the rows of its instant, which a shuffle would otherwise lose
   */
  void accept(int input, long time, long order, int sign, Rows rows, int slot);
}
