package io.millrace.runtime.program;

/**
 * A comparison that a row of a query's stream must pass to matter to that query. The query tests it
 * too, so an engine is free to ignore it.
 *
 * @param operand an index into the query's parameters, or else into its constants
 */
public record Guard(String column, Test test, boolean isParameter, int operand) {
  /** How the column compares with the operand. A strict bound counts as one that is not. */
  public enum Test {
    EQUAL,
    AT_LEAST,
    AT_MOST
  }
}
