package io.millrace.grammar;

import static io.millrace.grammar.Tokens.has;
import static io.millrace.grammar.Tokens.name;
import static io.millrace.grammar.Tokens.span;
import static io.millrace.grammar.Tokens.string;

import io.millrace.grammar.parser.CqlBaseVisitor;
import io.millrace.grammar.parser.CqlParser;
import io.millrace.grammar.tree.Amount;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.QueryExpression;
import io.millrace.grammar.tree.QueryExpression.StreamOperator;
import io.millrace.grammar.tree.Statement;
import io.millrace.grammar.tree.TextException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Builds the syntax tree of a statement. */
final class StatementBuilder extends CqlBaseVisitor<Statement> {
  private final QueryBuilder queries = new QueryBuilder();
  private final ExpressionBuilder expressions = queries.expressions;

  @Override
  public Statement visitCreateInput(CqlParser.CreateInputContext context) {
    List<Statement.ColumnSpec> columns = new ArrayList<>();
    List<Name> key = new ArrayList<>();
    for (CqlParser.TableElementContext element : context.tableElement()) {
      if (element instanceof CqlParser.ColumnDefinitionContext column) {
        columns.add(column(column));
        if (clause(column, CqlParser.KeyClauseContext.class).isPresent()) {
          key.add(name(column.identifier()));
        }
      } else {
        key.addAll(Tokens.names(((CqlParser.PrimaryKeyContext) element).names()));
      }
    }
    return new Statement.CreateInput(
        span(context),
        Tokens.upper(context.kind),
        name(context.identifier()),
        columns,
        key,
        timing(context),
        amount(context, CqlParser.RefreshClauseContext.class),
        clause(context, CqlParser.FromClauseContext.class)
            .map(c -> address(c.endpoint()))
            .orElse(null));
  }

  private Statement.Timing timing(ParserRuleContext context) {

    return new Statement.Timing(
        clause(context, CqlParser.TimeClauseContext.class)
            .map(c -> expressions.visit(c.expression()))
            .orElse(null),
        amount(context, CqlParser.LatenessClauseContext.class),
        clause(context, CqlParser.LatenessClauseContext.class)
            .map(c -> c.identifier())
            .map(Tokens::name)
            .orElse(null),
        amount(context, CqlParser.IdleClauseContext.class),
        amount(context, CqlParser.AheadClauseContext.class),
        amount(context, CqlParser.JumpClauseContext.class),
        clause(context, CqlParser.LateClauseContext.class).map(Tokens::name).orElse(null));
  }

  private static @Nullable Amount amount(
      ParserRuleContext context, Class<? extends ParserRuleContext> kind) {
    return clause(context, kind)
        .map(c -> Tokens.amount(c.getRuleContext(CqlParser.AmountContext.class, 0)))
        .orElse(null);
  }

  private static Statement.ColumnSpec column(CqlParser.ColumnDefinitionContext context) {
    return new Statement.ColumnSpec(
        name(context.identifier()),
        Tokens.type(context.type()),
        clause(context, CqlParser.NullabilityContext.class).filter(c -> has(c, "NOT")).isPresent(),
        clause(context, CqlParser.PathClauseContext.class)
            .map(c -> string(c.STRING()).text())
            .orElse(null),
        clause(context, CqlParser.FormatClauseContext.class)
            .map(c -> c.STRING().stream().map(Tokens::string).toList())
            .orElse(List.of()),
        clause(context, CqlParser.ZoneClauseContext.class)
            .map(c -> string(c.STRING()))
            .orElse(null));
  }

  private static <T extends ParserRuleContext> Optional<T> clause(
      ParserRuleContext context, Class<T> kind) {
    List<T> found = context.getRuleContexts(kind);
    if (found.size() > 1) {
      throw new TextException(span(found.get(1)), "this clause comes twice");
    }
    return found.stream().findAny();
  }

  private static Statement.Address address(CqlParser.EndpointContext context) {
    Map<String, String> options = new TreeMap<>();
    for (CqlParser.OptionContext option : context.option()) {
      String value = option.STRING() == null ? name(option).text() : string(option.STRING()).text();
      if (options.put(name(option.optionName()).lowerCase(), value) != null) {
        throw new TextException(span(option.optionName()), "this option comes twice");
      }
    }
    return new Statement.Address(
        name(context.identifier()), string(context.STRING()).text(), options);
  }

  @Override
  public Statement visitCreateView(CqlParser.CreateViewContext context) {
    for (CqlParser.InputClauseContext clause : context.inputClause()) {
      if (clause instanceof CqlParser.FromClauseContext
          || clause instanceof CqlParser.RefreshClauseContext) {
        throw new TextException(
            span(clause), "a view takes its rows from its query; remove this clause");
      }
    }
    return new Statement.CreateView(
        span(context), name(context.identifier()), queries.visit(context.query()), timing(context));
  }

  @Override
  public Statement visitCreateQuery(CqlParser.CreateQueryContext context) {
    QueryExpression query = queries.visit(context.query());
    if (has(context.emit(), "END")) {
      query =
          new QueryExpression.ToStream(
              span(context.emit()), StreamOperator.AT_END, query, List.of());
    }
    return new Statement.CreateQuery(
        span(context),
        context.identifier() == null ? null : name(context.identifier()),
        query,
        has(context.emit(), "EARLY") || has(context.emit(), "TIME") ? name(context.emit()) : null,
        context.endpoint() == null ? null : address(context.endpoint()));
  }

  @Override
  public Statement visitCreateJavaFunction(CqlParser.CreateJavaFunctionContext context) {
    return new Statement.CreateJavaFunction(
        span(context),
        name(context.identifier()),
        has(context, "AGGREGATE"),
        string(context.STRING()));
  }

  @Override
  public Statement visitCreateFunction(CqlParser.CreateFunctionContext context) {
    return new Statement.CreateFunction(
        span(context),
        name(context.identifier()),
        Tokens.members(context.member()),
        context.type() == null ? null : Tokens.type(context.type()),
        expressions.visit(context.expression()));
  }

  @Override
  public Statement visitSetTimeZone(CqlParser.SetTimeZoneContext context) {
    return new Statement.SetTimeZone(span(context), string(context.STRING()));
  }
}
