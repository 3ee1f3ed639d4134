package io.millrace.runtime.state;

import io.millrace.runtime.row.Rows;

/** Generated operations on rows of partial aggregates. A row of all zero has seen no input. */
public interface Partials {
  void reset(Rows rows, int slot);

  /** Gives a row the value of another, which may change afterwards. */
  void assign(Rows into, int slot, Rows from, int fromSlot);

  /** Adds to a row the input of another, which came later. */
  void merge(Rows into, int slot, Rows later, int laterSlot);
}
