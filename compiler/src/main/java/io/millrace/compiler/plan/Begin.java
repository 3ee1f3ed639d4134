package io.millrace.compiler.plan;

/**
 * Holds back what is there before the first instant, such as the row of an aggregate without GROUP
 * BY, until a row enters a window or a relation below it.
 */
public record Begin(Plan input) implements Plan.Unary {
  /** The whole of a query or a view, with the watches that it needs and no others. */
  public static Plan of(Plan body) {
    return Traits.hasInitialRows(body) ? new Begin(body) : Watch.removeAll(body);
  }

  @Override
  public Plan withInput(Plan other) {
    return new Begin(other);
  }
}
