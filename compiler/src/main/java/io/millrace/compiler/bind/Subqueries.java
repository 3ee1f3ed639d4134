package io.millrace.compiler.bind;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.api.Type;
import io.millrace.compiler.function.Overloads;
import io.millrace.compiler.plan.Aggregate;
import io.millrace.compiler.plan.AggregateCall;
import io.millrace.compiler.plan.Distinct;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Traits;
import io.millrace.grammar.tree.Expression;
import io.millrace.grammar.tree.QueryExpression;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.TextException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Binds subqueries in expressions. Each becomes a join that adds columns to the outer rows: a mark
 * for whether it has a matching row, or aggregates of its rows.
 */
final class Subqueries {
  private static final Map<String, String> NEGATIONS =
      Map.of("=", "<>", "<>", "=", "<", ">=", ">=", "<", ">", "<=", "<=", ">");
  private static final Expr UNKNOWN = Expr.Constant.nullOf(Type.BOOLEAN);

  private final ExpressionBinder binder;
  private final Context context;

  Subqueries(ExpressionBinder binder) {
    this.binder = binder;
    context = binder.context;
  }

  private Relation bind(QueryExpression query) {
    Relation relation = new QueryBinder(context).bind(query, binder.scope);
    return new Relation(relation.plan(), relation.fields());
  }

  Expr exists(Expression.Exists exists) {
    Plan rows = bind(exists.query()).plan();
    rows = rows instanceof Distinct distinct ? distinct.input() : rows;
    return mark(
        exists.span(),
        rows instanceof Project project ? project.input() : rows,
        Expr.Constant.TRUE);
  }

  Expr scalar(Expression.Subquery subquery) {
    Relation relation = bind(subquery.query());
    Symbol column = columns(relation, 1, subquery.span()).get(0);
    if (relation.plan() instanceof Project project
        && project.input() instanceof Aggregate aggregate
        && aggregate.keys().isEmpty()) {
      join(subquery.span(), aggregate);
      return requireNonNull(project.assignments().get(column));
    }
    List<Expr> found =
        aggregates(subquery.span(), relation.plan(), of("max", column.ref()), of("count"));
    return Overloads.intrinsic("single").call(found, context.coercions);
  }

  private static List<Symbol> columns(Relation relation, int count, Span span) {
    if (relation.fields().size() != count) {
      throw new TextException(
          span,
          "this subquery must have %s, and has %d"
              .formatted(count == 1 ? "one column" : count + " columns", relation.fields().size()));
    }
    return relation.symbols();
  }

  /** Unless it is exact, the result may be FALSE where it should be NULL. */
  Expr quantified(Expression.Quantified test, boolean exact) {
    Expr value = binder.bind(test.value());
    Relation relation = bind(test.query());
    String operator = test.all() ? NEGATIONS.get(test.operator()) : test.operator();
    if (operator == null || !NEGATIONS.containsKey(operator)) {
      throw new TextException(test.span(), "ANY and ALL follow =, <>, <, <=, > or >=");
    }
    boolean spreads =
        operator.equals("=") && Operators.isRow(value) && relation.fields().size() > 1;
    List<Symbol> columns = columns(relation, spreads ? value.operands().size() : 1, test.span());
    Expr any =
        spreads
            ? anyRow(test.span(), value.operands(), relation.plan(), columns, exact)
            : any(test.span(), value, operator, relation.plan(), columns.get(0), exact);
    return test.all() ? Form.not(any) : any;
  }

  private Expr any(
      Span span, Expr written, String operator, Plan rows, Symbol column, boolean exact) {
    Operators operators = binder.operators;
    Expr value = operators.unify("compare", List.of(written, column.ref())).get(0);
    Expr found;
    if (operator.equals("=")) {
      found = mark(span, rows, operators.compare("=", value, column.ref()));
    } else {
      List<Expr> ends = aggregates(span, rows, of("min", column.ref()), of("max", column.ref()));
      Expr low = operators.compare(operator, value, ends.get(0));
      Expr high = operators.compare(operator, value, ends.get(1));
      found =
          Form.test(
              Form.Op.SAME,
              operator.equals("<>")
                  ? Operators.or(List.of(low, high))
                  : operator.startsWith(">") ? low : high,
              Expr.Constant.TRUE);
    }
    if (!exact || !(value.nullable() || column.nullable())) {
      return found;
    }
    // This is NULL only if there are no rows.
    Expr hasNull = aggregates(span, rows, of("bool_or", Form.isNull(column.ref()))).get(0);
    Expr unknown =
        Form.and(
            List.of(
                Form.not(Form.isNull(hasNull)),
                Operators.or(List.of(hasNull, Form.isNull(value)))));
    return Form.cases(found, Expr.Constant.TRUE, unknown, UNKNOWN, Expr.Constant.FALSE);
  }

  private Expr anyRow(
      Span span, List<Expr> values, Plan rows, List<Symbol> columns, boolean exact) {
    Expr equal =
        Form.and(
            IntStream.range(0, values.size())
                .mapToObj(i ->
                    binder.operators.compare(
                        "=", Operators.loosened(values.get(i)), columns.get(i).ref()))
                .toList());
    Expr found = mark(span, rows, equal);
    return exact && equal.nullable()
        ? Form.cases(
            found,
            Expr.Constant.TRUE,
            mark(span, rows, Form.isNull(equal)),
            UNKNOWN,
            Expr.Constant.FALSE)
        : found;
  }

  private AggregateBinder.Bound of(String aggregate, Expr... arguments) {
    return AggregateBinder.builtIn(aggregate, context.coercions, arguments);
  }

  private List<Expr> aggregates(Span span, Plan rows, AggregateBinder.Bound... aggregates) {
    Columns columns = new Columns(context.symbols, rows.outputs());
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateBinder.Bound bound : aggregates) {
      String name =
          bound.resolved().ways().get(0).result().name()
              + bound.resolved().arguments().stream()
                  .map(Expr::shortText)
                  .collect(joining("", "(", ")"));
      calls.add(
          bound.toCall(
              context.symbols.create(name, bound.resolved().type(), bound.nullable(true)),
              bound.operands(),
              columns));
    }
    join(span, new Aggregate(columns.addTo(rows), List.of(), calls));
    return calls.stream().map(call -> call.output().ref()).toList();
  }

  private void join(Span span, Aggregate aggregate) {
    binder.steps.add(
        new Step(
            span,
            outerColumns(aggregate),
            (outer, _) -> new Decorrelation(context.symbols, outer, aggregate, span).aggregated()));
  }

  private Expr mark(Span span, Plan rows, Expr condition) {
    Symbol mark = context.symbols.create("exists", Type.BOOLEAN, false);
    List<Expr> operands = new ArrayList<>(List.of(condition));
    operands.addAll(outerColumns(rows));
    binder.steps.add(
        new Step(
            span,
            operands,
            (outer, grouped) ->
                new Decorrelation(context.symbols, outer, rows, span)
                    .marked(grouped.get(0), mark)));
    return mark.ref();
  }

  private static List<Expr> outerColumns(Plan rows) {
    return Traits.freeSymbols(rows).stream().map(Symbol::ref).toList();
  }
}
