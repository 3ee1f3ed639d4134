package io.millrace.runtime.operator;

/**
 * An operator that only sums up each slice of time while it is open. So of several that would get
 * the same rows, one can take them, and the others copy its totals. They are of one class.
 */
public interface Summary {
  /** Whether its open slices are the other's, with their groups in the same order. */
  boolean isLevelWith(Summary other);

  /**
   * Copies the other's open slices that end between two times, both included. Its own are earlier
   * copies of those.
   */
  void copySlices(Summary other, long first, long last);
}
