package io.millrace.grammar.tree;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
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
      Timing timing,
      @Nullable Amount refresh,
      @Nullable Address from)
      implements Statement {}

  /** TIME BY, and what goes with it. */
  record Timing(
      @Nullable Expression timeBy,
      @Nullable Amount lateness,
      @Nullable Name per,
      @Nullable Amount idleAfter,
      @Nullable Amount maxAhead,
      @Nullable Amount maxJump,
      @Nullable Name onLate) {
    public static final Timing NONE = new Timing(null, null, null, null, null, null, null);

    /** The place of the first clause that only event time can have. */
    public Optional<Span> needsEventTime() {
      return Stream.concat(
              Stream.of(lateness, idleAfter, maxAhead, maxJump)
                  .filter(Objects::nonNull)
                  .map(Amount::span),
              Stream.ofNullable(onLate).map(Name::span))
          .findFirst();
    }
  }

  record ColumnSpec(
      Name name,
      TypeName type,
      boolean notNull,
      @Nullable String path,
      List<Expression.Literal> formats,
      Expression.@Nullable Literal zone) {}

  record Address(Name connector, String address, Map<String, String> options) {}

  record CreateView(Span span, Name name, QueryExpression query, Timing timing)
      implements Statement {}

  /** A bare query has no name. The last word of EMIT is EARLY or TIME, if it is there at all. */
  record CreateQuery(
      Span span,
      @Nullable Name name,
      QueryExpression query,
      @Nullable Name emit,
      @Nullable Address into)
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
