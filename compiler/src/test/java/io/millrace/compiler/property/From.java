package io.millrace.compiler.property;

import java.util.List;

/** A FROM clause or one of its items, and the columns that it brings into scope. */
record From(Sql sql, List<Term> scope, boolean isJoin) {
  static From item(Sql sql, String alias, List<Term> columns) {
    return new From(Sql.of("%s AS %s", sql, alias), Term.qualified(alias, columns), false);
  }

  /** That of the first item. */
  String alias() {
    String column = scope.get(0).sql().cql();
    return column.substring(0, column.indexOf('.'));
  }
}
