package io.millrace.compiler.property;

import io.millrace.runtime.row.Shape;
import java.util.List;

/**
 * A view or a query.
 *
 * @param body the statement's text after AS, and the plain SQL of the relation behind its operator
 */
record Definition(String name, List<Term> columns, Shape shape, Operator operator, Sql body)
    implements Source {
  /** How the relation of each instant becomes output. */
  enum Operator {
    CHANGELOG,
    ISTREAM,
    DSTREAM,
    RSTREAM,
    /** The last contents, whose time is left open. */
    AT_END
  }
}
