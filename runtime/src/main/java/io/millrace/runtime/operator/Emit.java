package io.millrace.runtime.operator;

/** When the rows of a reporting window come out. */
public enum Emit {
  /** At its last tick, as a stream. */
  FINAL,
  /**
   * Once the greatest time seen reaches its end, as a relation that stragglers change. Its rows
   * leave at its end, to free the state above.
   */
  ON_TIME,
  /** As {@link #ON_TIME}, but from its first row on. */
  EARLY
}
