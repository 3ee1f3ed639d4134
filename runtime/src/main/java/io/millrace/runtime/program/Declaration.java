package io.millrace.runtime.program;

/** The statement of a view, a query or a function, kept so that later programs can use it. */
public record Declaration(String name, boolean isFunction, String text, String zone) {
  /** Whether it is a query that was given its name by number, which other programs' have too. */
  public boolean isBare() {
    return !isFunction
        && name.matches("q\\d+")
        && !text.regionMatches(true, 0, "CREATE", 0, "CREATE".length());
  }
}
