package io.millrace.grammar.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A FROM clause, or a part of one. */
public sealed interface From {
  Span span();

  /** A source with what follows it. */
  record Item(
      Span span,
      Source source,
      @Nullable Window window,
      @Nullable Expression asOf,
      @Nullable Name alias,
      List<Name> columns)
      implements From {}

  /** A comma is an inner join with no condition. */
  record Join(
      Span span,
      Kind kind,
      From left,
      From right,
      @Nullable Within within,
      @Nullable Expression on,
      List<Name> using)
      implements From {
    public enum Kind {
      INNER,
      LEFT,
      RIGHT,
      FULL
    }
  }

  sealed interface Source {}

  record Named(Name name) implements Source {}

  record Derived(QueryExpression query) implements Source {}

  /** UNNEST, or a function that gives rows. */
  record Expanded(Expression.Call call, boolean withOrdinality) implements Source {}

  /** The name is an alias of the source, for use within the clause. */
  record Matched(Source source, @Nullable Name name, Recognition clause) implements Source {}

  record Shifted(Source source, Amount by) implements Source {}

  /** How close in time the rows of a pair must be. */
  record Within(Amount reach, boolean inclusive, boolean after) {}
}
