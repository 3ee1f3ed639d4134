package io.millrace.api;

/** How far time runs at the end of input. */
public enum Ending {
  /** The clock stops at the last row: nothing expires later, but a slide takes its boundary. */
  AT_LAST_ROW,
  /** The clock runs on until nothing is left to change. */
  DRAIN
}
