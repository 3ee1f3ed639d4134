package io.millrace.compiler.property;

import io.millrace.runtime.row.Shape;
import java.util.List;

/**
 * A view or a query.
 *
 * @param body the statement's text after AS, and the plain SQL of the relation behind its operator
 * @param every the period of its EVALUATE EVERY, or 0
 */
record Definition(
    String name, List<Term> columns, Shape shape, Operator operator, Sql body, long every)
    implements Source {
  /** How the relation of each instant becomes output. */
  enum Operator {
    CHANGELOG,
    ISTREAM,
    DSTREAM,
    RSTREAM,
    /** The answer for each reporting window, at its last tick. */
    REPORT,
    /** One answer over whole streams, whose first column is the time of each row. */
    BATCH,
    /** The last contents, whose time is left open. */
    AT_END
  }
}
