package io.millrace.runtime.pattern;

import io.millrace.runtime.row.Shape;
import io.millrace.runtime.state.Memory;
import org.jspecify.annotations.Nullable;

/** One partition's partial matches, and those that are complete but may yet be outdone. */
final class Partition extends Threads {
  static final int BYTES = 160;

  /** Made when it is first needed. */
  @Nullable Threads complete;

  /** Whether there may be any complete ones, which saves looking. */
  boolean hasComplete;

  /** The states of its threads, if {@link Transitions} has looked them up. */
  Transitions.@Nullable Node node;

  /** The number of its last row; 0 before the first. */
  long lastRow;

  /** The number of the last row of any match so far. */
  long covered;

  long matches;

  /** The rows that its trails may hold, for which memory has been charged. */
  long trailRows;

  Partition(Shape shape, boolean hasTrails, Memory memory) {
    super(shape, hasTrails, memory);
  }
}
