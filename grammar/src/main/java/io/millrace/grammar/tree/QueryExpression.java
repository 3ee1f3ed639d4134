package io.millrace.grammar.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that gives rows. */
public sealed interface QueryExpression {
  Span span();

  record Select(
      Span span,
      boolean distinct,
      List<Item> items,
      @Nullable From from,
      @Nullable Expression where,
      List<Expression> groupBy,
      @Nullable Expression having,
      List<NamedWindow> windows,
      @Nullable Expression qualify)
      implements QueryExpression {}

  /** With no expression it is {@code *}, or {@code name.*}; otherwise the name is its alias. */
  record Item(Span span, @Nullable Expression expression, @Nullable Name name) {}

  record NamedWindow(Name name, Expression.Over over) {}

  record SetOperation(
      Span span, SetOperator operator, boolean all, QueryExpression left, QueryExpression right)
      implements QueryExpression {}

  enum SetOperator {
    UNION,
    INTERSECT,
    EXCEPT
  }

  record ToStream(
      Span span, StreamOperator operator, QueryExpression query, List<Name> differenceUsing)
      implements QueryExpression {}

  enum StreamOperator {
    ISTREAM,
    DSTREAM,
    RSTREAM,
    /** EMIT AT END. */
    AT_END
  }

  record Ordered(
      Span span,
      QueryExpression query,
      List<Expression> partitionBy,
      List<SortItem> orderBy,
      @Nullable Amount limit,
      boolean withTies)
      implements QueryExpression {}

  record Sampled(Span span, QueryExpression query, Amount every) implements QueryExpression {}

  record With(Span span, List<NamedQuery> definitions, QueryExpression query)
      implements QueryExpression {}

  record NamedQuery(Name name, List<Name> columns, QueryExpression query) {}
}
