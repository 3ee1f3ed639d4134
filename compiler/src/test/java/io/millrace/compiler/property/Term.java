package io.millrace.compiler.property;

import java.util.List;
import java.util.stream.Stream;

/** A column or an expression. */
record Term(Sql sql, Kind kind) {
  static Term named(String name, Kind kind) {
    return new Term(Sql.of("%s", name), kind);
  }

  static List<Sql> sql(List<Term> terms) {
    return terms.stream().map(Term::sql).toList();
  }

  static List<String> names(List<Term> columns) {
    return columns.stream().map(column -> column.sql.cql()).toList();
  }

  static List<Term> qualified(String alias, List<Term> columns) {
    return columns.stream().map(c -> named(alias + "." + c.sql.cql(), c.kind)).toList();
  }

  static List<Term> concat(List<Term> first, List<Term> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
