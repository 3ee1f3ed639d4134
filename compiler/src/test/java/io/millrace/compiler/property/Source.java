package io.millrace.compiler.property;

import java.util.List;

/** What a FROM clause can name: an input, a view or a query. */
sealed interface Source permits Feed, Definition, Retimed {
  /** What a source gives, as far as its readers care. */
  enum Shape {
    /** A stream whose rows within an instant go by arrival. */
    ARRIVING,
    /** A stream out of a join or an aggregate, whose rows within an instant go by their columns. */
    SORTED,
    /** A stream whose order within an instant the language leaves open. */
    UNORDERED,
    RELATION,
    TABLE;

    boolean isStream() {
      return this != RELATION && this != TABLE;
    }
  }

  String name();

  List<Term> columns();

  Shape shape();
}
