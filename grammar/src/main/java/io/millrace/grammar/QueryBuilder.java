package io.millrace.grammar;

import static io.millrace.grammar.Tokens.has;
import static io.millrace.grammar.Tokens.name;
import static io.millrace.grammar.Tokens.names;
import static io.millrace.grammar.Tokens.span;

import io.millrace.grammar.parser.CqlBaseVisitor;
import io.millrace.grammar.parser.CqlParser;
import io.millrace.grammar.tree.Amount;
import io.millrace.grammar.tree.From;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.QueryExpression;
import io.millrace.grammar.tree.QueryExpression.SetOperator;
import io.millrace.grammar.tree.QueryExpression.StreamOperator;
import io.millrace.grammar.tree.QueryExpression.ToStream;
import io.millrace.grammar.tree.TextException;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Builds the syntax tree of a query. */
final class QueryBuilder extends CqlBaseVisitor<QueryExpression> {
  final ExpressionBuilder expressions = new ExpressionBuilder(this);

  @Override
  public QueryExpression visitQuery(CqlParser.QueryContext context) {
    QueryExpression query = visit(context.queryTerm());
    if (context.partitionBy() != null || context.orderBy() != null || context.limit() != null) {
      // SELECT RSTREAM(a) ... ORDER BY is the same as the wrapped form, with the ORDER BY inside.
      boolean inside = context.queryTerm() instanceof CqlParser.SelectToStreamContext;
      query =
          query instanceof ToStream outer && inside
              ? new ToStream(
                  outer.span(),
                  outer.operator(),
                  ordered(outer.query(), context),
                  outer.differenceUsing())
              : ordered(query, context);
    }
    if (context.amount() != null) {
      query = sampled(query, Tokens.amount(context.amount()));
    }
    List<QueryExpression.NamedQuery> definitions =
        context.namedQuery().stream()
            .map(d ->
                new QueryExpression.NamedQuery(
                    name(d.identifier()), names(d.names()), visit(d.query())))
            .toList();
    return definitions.isEmpty()
        ? query
        : new QueryExpression.With(span(context), definitions, query);
  }

  /** After a stream operator, EVALUATE EVERY is about the relation within it. */
  private static QueryExpression sampled(QueryExpression query, Amount every) {
    if (query instanceof ToStream outer) {
      return new ToStream(
          outer.span(), outer.operator(), sampled(outer.query(), every), outer.differenceUsing());
    } else if (query instanceof QueryExpression.Ordered outer
        && outer.query() instanceof ToStream) {
      return new QueryExpression.Ordered(
          outer.span(),
          sampled(outer.query(), every),
          outer.partitionBy(),
          outer.orderBy(),
          outer.limit(),
          outer.withTies());
    }
    return new QueryExpression.Sampled(every.span(), query, every);
  }

  private QueryExpression ordered(QueryExpression query, CqlParser.QueryContext context) {
    return new QueryExpression.Ordered(
        span(context),
        query,
        expressions.partitionBy(context.partitionBy()),
        expressions.orderBy(context.orderBy()),
        context.limit() == null ? null : Tokens.amount(context.limit().amount()),
        has(context.limit(), "TIES"));
  }

  @Override
  public QueryExpression visitParenthesizedQuery(CqlParser.ParenthesizedQueryContext context) {
    return visit(context.query());
  }

  @Override
  public QueryExpression visitSetOperation(CqlParser.SetOperationContext context) {
    String operator = Tokens.upper(context.operator);
    return new QueryExpression.SetOperation(
        span(context.operator),
        operator.equals("MINUS") ? SetOperator.EXCEPT : SetOperator.valueOf(operator),
        has(context.quantifier(), "ALL"),
        visit(context.queryTerm(0)),
        visit(context.queryTerm(1)));
  }

  @Override
  public QueryExpression visitToStream(CqlParser.ToStreamContext context) {
    return toStream(context.streamOperator(), visit(context.query()), context.difference());
  }

  @Override
  public QueryExpression visitSelectToStream(CqlParser.SelectToStreamContext context) {
    return toStream(
        context.streamOperator(),
        select(context, context.quantifier(), context.selectItems(), context.selectBody()),
        context.selectBody().difference());
  }

  private static QueryExpression toStream(
      ParserRuleContext operator,
      QueryExpression query,
      CqlParser.@Nullable DifferenceContext difference) {
    return new ToStream(
        span(operator),
        StreamOperator.valueOf(Tokens.upper(operator.getStart())),
        query,
        difference == null ? List.of() : names(difference.names()));
  }

  @Override
  public QueryExpression visitSelect(CqlParser.SelectContext context) {
    if (context.selectBody().difference() != null) {
      throw new TextException(
          span(context.selectBody().difference()),
          "DIFFERENCE USING follows ISTREAM(...) or DSTREAM(...)");
    }
    return select(context, context.quantifier(), context.selectItems(), context.selectBody());
  }

  private QueryExpression select(
      ParserRuleContext context,
      CqlParser.@Nullable QuantifierContext quantifier,
      CqlParser.SelectItemsContext items,
      CqlParser.SelectBodyContext body) {
    From from = null;
    for (CqlParser.RelationContext relation : body.relation()) {
      From next = relation(relation);
      from =
          from == null
              ? next
              : new From.Join(next.span(), From.Join.Kind.INNER, from, next, null, null, List.of());
    }
    return new QueryExpression.Select(
        span(context),
        has(quantifier, "DISTINCT"),
        items.selectItem().stream().map(this::item).toList(),
        from,
        expressions.optional(body.where),
        expressions.all(body.groupBy),
        expressions.optional(body.having),
        body.namedWindow().stream()
            .map(w ->
                new QueryExpression.NamedWindow(name(w.identifier()), expressions.over(w.over())))
            .toList(),
        expressions.optional(body.qualify));
  }

  private QueryExpression.Item item(CqlParser.SelectItemContext context) {
    ParserRuleContext named = context.expression() == null ? context.identifier() : context.alias();
    return new QueryExpression.Item(
        span(context),
        expressions.optional(context.expression()),
        named == null ? null : name(named));
  }

  private From relation(CqlParser.RelationContext context) {
    From from = fromItem(context.fromItem());
    for (CqlParser.JoinContext join : context.join()) {
      from =
          new From.Join(
              span(join),
              join.side == null
                  ? From.Join.Kind.INNER
                  : From.Join.Kind.valueOf(Tokens.upper(join.side)),
              from,
              fromItem(join.fromItem()),
              join.amount() == null
                  ? null
                  : new From.Within(
                      Tokens.amount(join.amount()), has(join, "INCLUSIVE"), has(join, "AFTER")),
              expressions.optional(join.expression()),
              names(join.names()));
    }
    return from;
  }

  private From fromItem(CqlParser.FromItemContext context) {
    if (context.source() instanceof CqlParser.JoinSourceContext nested
        && context.getChildCount() == 1) {
      return relation(nested.relation());
    }
    From.Source source = source(context.source());
    if (context.recognition() != null) {
      source =
          new From.Matched(
              source,
              context.matched == null ? null : name(context.matched),
              new RecognitionBuilder(expressions).build(context.recognition()));
    }
    if (context.window().size() > 1) {
      throw new TextException(span(context.window(1)), "this source has a window already");
    }
    Name alias = context.named == null ? null : name(context.named);
    if (alias != null && alias.is("natural") && !has(context.named, "AS")) {
      throw new TextException(
          alias.span(), "NATURAL JOIN is not supported; use JOIN ... USING (columns)");
    }
    return new From.Item(
        span(context),
        source,
        context.window().isEmpty() ? null : new WindowBuilder(this, context.window(0)).build(),
        expressions.optional(context.valueExpression()),
        alias,
        names(context.names()));
  }

  From.Source source(CqlParser.SourceContext context) {
    return switch (context) {
      case CqlParser.SubquerySourceContext subquery -> new From.Derived(visit(subquery.query()));
      case CqlParser.StreamSourceContext stream ->
          new From.Derived(toStream(stream.streamOperator(), visit(stream.query()), null));
      case CqlParser.FunctionSourceContext function ->
          new From.Expanded(expressions.call(function.call()), has(function, "ORDINALITY"));
      case CqlParser.ShiftedSourceContext shifted ->
          new From.Shifted(
              source(shifted.source()), Tokens.signedAmount(shifted, shifted.amount()));
      case CqlParser.JoinSourceContext _ ->
          throw new TextException(
              span(context), "a join in parentheses takes no window and no alias");
      default -> new From.Named(name(context));
    };
  }
}
