package io.millrace.grammar;

import static io.millrace.grammar.Tokens.has;
import static io.millrace.grammar.Tokens.name;
import static io.millrace.grammar.Tokens.span;

import io.millrace.grammar.parser.CqlBaseVisitor;
import io.millrace.grammar.parser.CqlParser;
import io.millrace.grammar.tree.Expression;
import io.millrace.grammar.tree.Expression.Call;
import io.millrace.grammar.tree.Expression.Literal;
import io.millrace.grammar.tree.Expression.Modifiers;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.SortItem;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.TextException;
import io.millrace.grammar.tree.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Builds the syntax tree of an expression. */
final class ExpressionBuilder extends CqlBaseVisitor<Expression> {
  /** Operators become calls under these names, which quotes would otherwise let a text spell. */
  private static final Pattern OPERATOR =
      Pattern.compile("and|or|not|in|between|is .*|[-+*/%<>=|]+");

  private final QueryBuilder queries;

  ExpressionBuilder(QueryBuilder queries) {
    this.queries = queries;
  }

  @Nullable Expression optional(@Nullable ParserRuleContext context) {
    return context == null ? null : visit(context);
  }

  List<Expression> all(List<? extends ParserRuleContext> contexts) {
    return contexts.stream().map(this::visit).toList();
  }

  List<Expression> partitionBy(CqlParser.@Nullable PartitionByContext context) {
    return context == null ? List.of() : all(context.expression());
  }

  List<SortItem> orderBy(CqlParser.@Nullable OrderByContext context) {
    return context == null
        ? List.of()
        : context.sortItem().stream()
            .map(item ->
                new SortItem(visit(item.expression()), has(item, "DESC"), has(item, "FIRST")))
            .toList();
  }

  private static Call apply(Span span, String name, List<Expression> arguments) {
    return new Call(span, new Name(span, name), arguments, Modifiers.NONE);
  }

  private static Call apply(Span span, String name, Expression... arguments) {
    return apply(span, name, List.of(arguments));
  }

  private Expression chain(
      ParserRuleContext context, String name, List<? extends ParserRuleContext> parts) {
    return parts.size() == 1 ? visit(parts.get(0)) : apply(span(context), name, all(parts));
  }

  @Override
  public Expression visitExpression(CqlParser.ExpressionContext context) {
    return chain(context, "or", context.conjunction());
  }

  @Override
  public Expression visitConjunction(CqlParser.ConjunctionContext context) {
    return chain(context, "and", context.negation());
  }

  @Override
  public Expression visitNegation(CqlParser.NegationContext context) {
    if (context.negation() != null) {
      return apply(span(context), "not", visit(context.negation()));
    }
    Expression value = visit(context.valueExpression());
    for (CqlParser.TestContext test : context.test()) {
      Span span = value.span().to(span(test));
      value = test(span, value, test);
      value = has(test, "NOT") ? apply(span, "not", value) : value;
    }
    return value;
  }

  private Expression test(Span span, Expression value, CqlParser.TestContext context) {
    List<Expression> operands = new ArrayList<>(List.of(value));
    operands.addAll(all(context.getRuleContexts(CqlParser.ValueExpressionContext.class)));
    return switch (context) {
      case CqlParser.QuantifiedContext test ->
          new Expression.Quantified(
              span,
              value,
              comparator(test.comparator()),
              has(test, "ALL"),
              queries.visit(test.query()));
      case CqlParser.ComparisonContext test -> {
        String operator = comparator(test.comparator());
        Call call = apply(span, operator.endsWith("~") ? "regexp_like" : operator, operands);
        yield operator.equals("!~") ? apply(span, "not", call) : call;
      }
      case CqlParser.InContext test -> {
        operands.addAll(all(test.expression()));
        yield test.query() == null
            ? apply(span, "in", operands)
            : new Expression.Quantified(span, value, "=", false, queries.visit(test.query()));
      }
      case CqlParser.LikeContext test -> {
        Expression pattern =
            has(test, "ESCAPE")
                ? apply(span, "like_escape", operands.subList(1, 3))
                : operands.get(1);
        yield apply(span, name(test.kind).lowerCase(), value, pattern);
      }
      case CqlParser.IsContext test -> apply(span, "is " + name(test.kind).lowerCase(), value);
      default -> apply(span, has(context, "BETWEEN") ? "between" : "is distinct from", operands);
    };
  }

  private static String comparator(CqlParser.ComparatorContext context) {
    if (context.getText().equals("==")) {
      throw new TextException(span(context), "SQL compares with a single =");
    }
    return context.getText().equals("!=") ? "<>" : context.getText();
  }

  @Override
  public Expression visitField(CqlParser.FieldContext context) {
    return new Expression.Field(
        span(context), visit(context.valueExpression()), name(context.word()));
  }

  @Override
  public Expression visitSubscript(CqlParser.SubscriptContext context) {
    return apply(
        span(context), "element_at", visit(context.valueExpression()), visit(context.expression()));
  }

  @Override
  public Expression visitCastSuffix(CqlParser.CastSuffixContext context) {
    return new Expression.Cast(
        span(context), visit(context.valueExpression()), Tokens.type(context.type()), false);
  }

  @Override
  public Expression visitUnary(CqlParser.UnaryContext context) {
    Expression value = visit(context.valueExpression());
    if (has(context, "+")) {
      return value;
    }
    return value instanceof Literal number
            && number.kind() == Literal.Kind.NUMBER
            && !number.text().startsWith("-")
        ? new Literal(span(context), Literal.Kind.NUMBER, "-" + number.text())
        : apply(span(context), "negate", value);
  }

  @Override
  public Expression visitBinary(CqlParser.BinaryContext context) {
    return new Call(
        span(context),
        name(context.operator),
        List.of(visit(context.valueExpression(0)), visit(context.valueExpression(1))),
        Modifiers.NONE);
  }

  @Override
  public Expression visitLiteral(CqlParser.LiteralContext context) {
    if (context.STRING() != null) {
      return Tokens.string(context.STRING());
    } else if (context.BINARY() != null) {
      return new Literal(
          span(context), Literal.Kind.BINARY, Tokens.unquote(context.getText().substring(1)));
    }
    return new Literal(
        span(context),
        has(context, "NULL") ? Literal.Kind.NULL : Literal.Kind.BOOLEAN,
        context.getText());
  }

  @Override
  public Expression visitNumber(CqlParser.NumberContext context) {
    Literal number = Tokens.number(context.NUMBER());
    return context.unit() == null
        ? number
        : new Expression.Interval(span(context), Tokens.amount(context, number, context.unit()));
  }

  @Override
  public Expression visitInterval(CqlParser.IntervalContext context) {
    return new Expression.Interval(
        span(context), Tokens.amount(context, Tokens.string(context.STRING()), context.unit()));
  }

  @Override
  public Expression visitParameter(CqlParser.ParameterContext context) {
    return Tokens.parameter(context.PARAMETER());
  }

  @Override
  public Expression visitTypedLiteral(CqlParser.TypedLiteralContext context) {
    TypeName type = new TypeName(name(context.kind), List.of(), List.of());
    return new Expression.Cast(span(context), Tokens.string(context.STRING()), type, false);
  }

  @Override
  public Expression visitCase(CqlParser.CaseContext context) {
    return new Expression.Case(
        span(context),
        optional(context.operand),
        all(context.when),
        all(context.then),
        optional(context.otherwise));
  }

  @Override
  public Expression visitCast(CqlParser.CastContext context) {
    return new Expression.Cast(
        span(context),
        visit(context.expression()),
        Tokens.type(context.type()),
        has(context, "TRY_CAST"));
  }

  @Override
  public Expression visitExists(CqlParser.ExistsContext context) {
    return new Expression.Exists(span(context), queries.visit(context.query()));
  }

  @Override
  public Expression visitArray(CqlParser.ArrayContext context) {
    return apply(span(context), "array", all(context.expression()));
  }

  @Override
  public Expression visitExtract(CqlParser.ExtractContext context) {
    Literal field =
        new Literal(span(context.word()), Literal.Kind.STRING, name(context.word()).lowerCase());
    return apply(span(context), "date_part", field, visit(context.expression()));
  }

  @Override
  public Expression visitPosition(CqlParser.PositionContext context) {
    return apply(
        span(context),
        "strpos",
        visit(context.valueExpression(1)),
        visit(context.valueExpression(0)));
  }

  @Override
  public Expression visitSubstring(CqlParser.SubstringContext context) {
    return apply(span(context), "substring", all(context.expression()));
  }

  @Override
  public Expression visitTrim(CqlParser.TrimContext context) {
    String name = has(context, "LEADING") ? "ltrim" : has(context, "TRAILING") ? "rtrim" : "btrim";
    return context.characters == null
        ? apply(span(context), name, visit(context.text))
        : apply(span(context), name, visit(context.text), visit(context.characters));
  }

  Call call(CqlParser.CallContext context) {
    Name name = name(context.getStart());
    if (OPERATOR.matcher(name.lowerCase()).matches()) {
      throw new TextException(name.span(), "`" + name + "` is an operator, not a function");
    }
    Modifiers modifiers =
        new Modifiers(
            has(context, "*"),
            has(context.quantifier(), "DISTINCT"),
            orderBy(context.orderBy()),
            false,
            null,
            null);
    return new Call(
        span(context),
        name,
        context.counted == null
            ? all(context.expression())
            : List.of(new Expression.Identifier(span(context.counted), name(context.counted))),
        modifiers);
  }

  @Override
  public Expression visitMatchCall(CqlParser.MatchCallContext context) {
    return apply(span(context), name(context.semantics).lowerCase(), call(context.call()));
  }

  @Override
  public Expression visitFunctionCall(CqlParser.FunctionCallContext context) {
    Call call = call(context.call());
    Modifiers inner = call.modifiers();
    boolean withinGroup = context.orderBy() != null;
    Modifiers modifiers =
        new Modifiers(
            inner.star(),
            inner.distinct(),
            withinGroup ? orderBy(context.orderBy()) : inner.orderBy(),
            withinGroup,
            optional(context.expression()),
            context.over() == null ? null : over(context.over()));
    return new Call(span(context), call.name(), call.arguments(), modifiers);
  }

  Expression.Over over(CqlParser.OverContext context) {
    Expression.Frame frame = null;
    if (context.frame() != null) {
      CqlParser.AmountContext preceding = context.frame().frameStart().amount();
      frame =
          new Expression.Frame(
              has(context.frame(), "ROWS"), preceding == null ? null : Tokens.amount(preceding));
    }
    return new Expression.Over(
        span(context),
        context.identifier() == null ? null : name(context.identifier()),
        partitionBy(context.partitionBy()),
        orderBy(context.orderBy()),
        frame);
  }

  @Override
  public Expression visitColumn(CqlParser.ColumnContext context) {
    return new Expression.Identifier(span(context), name(context));
  }

  @Override
  public Expression visitSubquery(CqlParser.SubqueryContext context) {
    return new Expression.Subquery(span(context), queries.visit(context.query()));
  }

  @Override
  public Expression visitParenthesized(CqlParser.ParenthesizedContext context) {
    return chain(context, "row", context.expression());
  }
}
