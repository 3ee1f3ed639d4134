package io.millrace.runtime.operator;

/** The boundaries at which a row of some time is in a window: from its entry up to its leaving. */
public sealed interface Schedule permits Lifetime, Grid {
  /** The first boundary that is not before this time. */
  long enter(long time);

  long leave(long time);

  /** Whether a row of this time is ever in. */
  boolean admits(long time);

  /** The last time whose rows are in at the same boundaries as those of this time. */
  long sliceEnd(long time);
}
