package io.millrace.grammar.tree;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One statement of a program. */
public sealed interface Statement {
  Span span();

  /** The kind is STREAM, RELATION or TABLE. */
  record CreateInput(
      Span span,
      String kind,
      Name name,
      List<ColumnSpec> columns,
      List<Name> primaryKey,
      @Nullable Expression timeBy,
      @Nullable Amount lateness,
      @Nullable Amount refresh,
      @Nullable Address from)
      implements Statement {}

  record ColumnSpec(
      Name name,
      TypeName type,
      boolean notNull,
      @Nullable String path,
      List<Expression.Literal> formats,
      Expression.@Nullable Literal zone) {}

  record Address(Name connector, String address, Map<String, String> options) {}

  record CreateView(Span span, Name name, QueryExpression query) implements Statement {}

  /** A bare query has no name. */
  record CreateQuery(Span span, @Nullable Name name, QueryExpression query, @Nullable Address into)
      implements Statement {}

  record CreateFunction(
      Span span,
      Name name,
      List<TypeName.Member> parameters,
      @Nullable TypeName returns,
      Expression body)
      implements Statement {}

  record CreateJavaFunction(Span span, Name name, boolean isAggregate, Expression.Literal target)
      implements Statement {}

  record SetTimeZone(Span span, Expression.Literal zone) implements Statement {}
}
