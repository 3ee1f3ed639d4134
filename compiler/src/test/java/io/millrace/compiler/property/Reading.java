package io.millrace.compiler.property;

import java.util.List;
import java.util.Optional;

/**
 * One place where a query reads a source.
 *
 * @param table the table that holds the window's rows for the database
 * @param reporting if there is one, it stands in place of the window
 * @param opensWindows false in a subquery, which is run for the windows of its outer query
 */
record Reading(
    String table,
    Source source,
    Holding window,
    Optional<Lifetimes.Clip> clip,
    Optional<Reporting> reporting,
    boolean opensWindows) {
  Reading(String table, Source source, Holding window) {
    this(table, source, window, Optional.empty(), Optional.empty(), false);
  }

  Reading clipped(Lifetimes.Clip by) {
    return new Reading(table, source, window, Optional.of(by), reporting, opensWindows);
  }

  Reading reported(Reporting by, boolean opens) {
    return new Reading(table, source, window, clip, Optional.of(by), opens);
  }

  /** The reading as an item of a FROM clause, without its alias. */
  Sql item(String cql) {
    return new Sql(cql, table, List.of(this));
  }
}
