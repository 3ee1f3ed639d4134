package io.millrace.compiler.property;

import java.util.List;

/**
 * One place where a query reads a source.
 *
 * @param table the table that holds the window's rows for the database
 */
record Reading(String table, Source source, Window window) {
  /** The reading as an item of a FROM clause, without its alias. */
  Sql item(String cql) {
    return new Sql(cql, table, List.of(this));
  }
}
