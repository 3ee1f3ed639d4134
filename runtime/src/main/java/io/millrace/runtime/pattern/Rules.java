package io.millrace.runtime.pattern;

/**
 * What a MATCH_RECOGNIZE says besides its pattern and its expressions.
 *
 * @param skipVariables a bit for each variable that AFTER MATCH SKIP TO names
 * @param skipsRows for SKIP UNMATCHED ROWS
 * @param numbers whether matches are numbered, and so must come out in the order of their starts
 * @param keepsPartitions whether a partition is remembered when it has no partial match
 */
public record Rules(
    Skip skip,
    long skipVariables,
    Limit limit,
    boolean skipsRows,
    Output output,
    boolean numbers,
    boolean keepsPartitions) {
  public enum Skip {
    PAST_LAST_ROW,
    TO_NEXT_ROW,
    TO_FIRST,
    TO_LAST
  }

  public enum Limit {
    NONE,
    WITHIN,
    WITHIN_INCLUSIVE,
    DURATION
  }

  public enum Output {
    /** One row for each match, with its registers. */
    SUMMARY,
    /** Each row of each match. */
    ROWS,
    /** And each row that is in none. */
    WITH_UNMATCHED
  }

  /** Whether it has the defaults: no match overlaps another, skips a row or has a time limit. */
  boolean isPlain() {
    return skip == Skip.PAST_LAST_ROW
        && limit == Limit.NONE
        && !skipsRows
        && output == Output.SUMMARY;
  }

  /** Whether a match must wait for those that may start before it. */
  boolean isInOrder() {
    return skip != Skip.TO_NEXT_ROW || numbers || output == Output.WITH_UNMATCHED;
  }
}
