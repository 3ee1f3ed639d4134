package io.millrace.runtime.checkpoint;

/** What a row is to the state that holds it. A checkpoint has the names. */
public enum Role {
  KEY,
  ROW,
  /** A row of a join's right side. */
  RIGHT,
  /** Accumulators, or a pattern's registers. */
  TOTALS,
  /** What a group last showed. */
  RESULT,
  /** The earlier values that PREV reads. */
  HISTORY
}
