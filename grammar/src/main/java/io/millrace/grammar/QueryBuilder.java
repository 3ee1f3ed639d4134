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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    List<QueryExpression.NamedQuery> definitions =
        context.namedQuery().stream()
            .map(
                d ->
                    new QueryExpression.NamedQuery(
                        name(d.identifier()), names(d.names()), visit(d.query())))
            .toList();
    return definitions.isEmpty()
        ? query
        : new QueryExpression.With(span(context), definitions, query);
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
              : new From.Join(next.span(), From.Join.Kind.INNER, from, next, null, List.of());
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
            .map(
                w ->
                    new QueryExpression.NamedWindow(
                        name(w.identifier()), expressions.over(w.over())))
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
              expressions.optional(join.expression()),
              names(join.names()));
    }
    return from;
  }

  private From fromItem(CqlParser.FromItemContext context) {
    From.Source source;
    if (context.source() instanceof CqlParser.JoinSourceContext nested) {
      if (context.getChildCount() > 1) {
        throw new TextException(
            span(context), "a join in parentheses takes no window and no alias");
      }
      return relation(nested.relation());
    } else if (context.source() instanceof CqlParser.SubquerySourceContext subquery) {
      source = new From.Derived(visit(subquery.query()));
    } else if (context.source() instanceof CqlParser.FunctionSourceContext function) {
      source = new From.Expanded(expressions.call(function.call()), has(function, "ORDINALITY"));
    } else {
      source = new From.Named(name(context.source()));
    }
    if (context.window().size() > 1) {
      throw new TextException(span(context.window(1)), "this source has a window already");
    }
    Name alias = context.alias() == null ? null : name(context.alias());
    if (alias != null && alias.is("natural") && !has(context.alias(), "AS")) {
      throw new TextException(
          alias.span(), "NATURAL JOIN is not supported; use JOIN ... USING (columns)");
    }
    return new From.Item(
        span(context),
        source,
        context.window().isEmpty() ? null : window(context.window(0)),
        expressions.optional(context.valueExpression()),
        alias,
        names(context.names()));
  }

  private From.Window window(CqlParser.WindowContext context) {
    Map<String, CqlParser.WindowClauseContext> clauses = new HashMap<>();
    for (CqlParser.WindowClauseContext clause : context.windowClause()) {
      if (clauses.put(Tokens.upper(clause.getStart()), clause) != null) {
        throw new TextException(span(clause), "this clause comes twice in the window");
      }
    }
    CqlParser.WindowClauseContext partition = clauses.get("PARTITION");
    if (partition != null && clauses.size() == 1) {
      throw new TextException(
          span(context), "a window needs ROWS, RANGE or NOW after PARTITION BY");
    }
    if (clauses.containsKey("ROWS")
        && clauses.get("ROWS").amount() == null
        && clauses.containsKey("SLIDE")
        && !clauses.containsKey("RANGE")) {
      throw new TextException(
          span(context),
          "ROWS UNBOUNDED takes no SLIDE; give a number of rows, or write RANGE UNBOUNDED");
    }
    return new From.Window(
        span(context),
        clauses.containsKey("NOW"),
        expressions.partitionBy(partition == null ? null : partition.partitionBy()),
        amount(clauses.get("RANGE")),
        amount(clauses.get("ROWS")),
        amount(clauses.get("SLIDE")));
  }

  private static @Nullable Amount amount(CqlParser.@Nullable WindowClauseContext clause) {
    return clause == null || clause.amount() == null ? null : Tokens.amount(clause.amount());
  }
}
