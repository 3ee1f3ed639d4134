package io.millrace.compiler.bind;

import io.millrace.compiler.bind.ExpressionBinder.Clause;
import io.millrace.compiler.plan.Distinct;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Extent;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Ranking;
import io.millrace.compiler.plan.SortKey;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Symbols;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Verdict;
import io.millrace.compiler.plan.Watch;
import io.millrace.grammar.tree.Expression;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.QueryExpression;
import io.millrace.grammar.tree.SortItem;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.TextException;
import io.millrace.runtime.operator.Emit;
import io.millrace.runtime.operator.Ranking.Measure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds one SELECT, with its ORDER BY and LIMIT. */
final class SelectBinder {
  /** A value that the SELECT gives or sorts by. */
  private record Output(Span span, String name, Expr value) {}

  private Context context;

  /** The key of the reporting windows that the SELECT is run for, if it has any of its own. */
  private List<Symbol> window = List.of();

  private final QueryExpression.Select select;
  private final QueryExpression.@Nullable Ordered ordered;

  SelectBinder(
      Context context, QueryExpression.Select select, QueryExpression.@Nullable Ordered ordered) {
    this.context = context;
    this.select = select;
    this.ordered = ordered;
  }

  /** Every clause is bound before GROUP BY is placed, since any of them can add an aggregate. */
  Relation bind(@Nullable Scope outer) {
    if (select.from() == null) {
      throw new TextException(select.span(), "a SELECT needs FROM and a stream");
    }
    FromBinder sources = new FromBinder(context, outer, context.setting.emit());
    Relation from = enter(sources.bind(select.from()), sources.reported);
    Scope scope = new Scope(from.fields(), outer);
    Plan plan = from.plan();
    if (select.where() != null) {
      plan =
          new ExpressionBinder(context, scope, new Clause("WHERE", null, null, select.items()))
              .filter(plan, select.where());
    }
    Aggregates groups =
        new Aggregates(context, from, scope, sources.reported, window, select.where() != null);
    ExpressionBinder grouping = groupBy(scope, groups);
    ExpressionBinder having =
        new ExpressionBinder(context, scope, new Clause("HAVING", groups, null, select.items()));
    having.shareItems(grouping);
    Expr kept = select.having() == null ? Expr.Constant.TRUE : having.condition(select.having());
    Analytics analytics = new Analytics(context, from, select.windows(), window);
    ExpressionBinder binder =
        new ExpressionBinder(
            context, scope, new Clause("SELECT", groups, analytics, select.items()));
    binder.shareItems(grouping);
    List<Output> outputs =
        select.items().stream()
            .flatMap(item -> outputs(item, binder).stream())
            .limit(Budget.MAX_COLUMNS + 1)
            .toList();
    Budget.checkColumns(outputs.size(), select.span());
    Expr qualifies =
        select.qualify() == null ? Expr.Constant.TRUE : binder.condition(select.qualify());
    List<Output> keys = keys(outputs, binder);

    if (groups.isNeeded() || select.having() != null) {
      plan = groups.place(plan);
    }
    plan = filter(plan, having, groups, kept, select.having());
    plan = filter(plan, binder, groups, qualifies, select.qualify());
    UnaryOperator<Output> grouped =
        output ->
            new Output(
                output.span(), output.name(), groups.overGroups(output.value(), output.span()));
    Relation result =
        project(plan, outputs.stream().map(grouped).toList(), keys.stream().map(grouped).toList());
    checkNow(result.plan());
    if (window.isEmpty()) {
      return result;
    }
    Verdict verdict =
        new Verdict(
            Watch.removeAll(result.plan()), window.get(1), sources.reported.emit == Emit.FINAL);
    return result.with(new Watch(verdict, Extent.UNBOUNDED));
  }

  /** A subquery under the same reporting window as its outer query reads the outer row's window. */
  private Relation enter(Relation from, Reported reported) {
    Context.Setting around = context.setting;
    List<Symbol> key = Reported.key(from);
    if (key.isEmpty()) {
      context = around.windowing() == null ? context.within(Context.Setting.NONE) : context;
      return from;
    } else if (around.windowing() == null) {
      window = key;
      context = context.within(new Context.Setting(around.emit(), reported.windowing(), key));
      return from;
    } else if (!reported.windowing().equals(around.windowing())
        || key.size() != around.key().size()) {
      throw new TextException(
          select.span(),
          "a subquery under a reporting window must have the same one as its outer query");
    }
    return from.with(new Filter(from.plan(), Reported.sameWindow(key, around.key())));
  }

  private ExpressionBinder groupBy(Scope scope, Aggregates groups) {
    ExpressionBinder binder =
        new ExpressionBinder(context, scope, new Clause("GROUP BY", null, null, select.items()));
    for (Expression term : select.groupBy()) {
      int position = position(term, select.items().size());
      Expression key = position < 0 ? term : select.items().get(position).expression();
      if (key == null
          || select.items().stream()
              .limit(Math.max(0, position))
              .anyMatch(item -> item.expression() == null)) {
        throw new TextException(
            term.span(), "a position cannot be counted past *; name the column");
      }
      groups.groupBy(position < 0 ? binder.value(key) : binder.item(key), binder.steps);
      binder.steps.clear();
    }
    return binder;
  }

  /** The position that a whole number stands for, from 0; -1 for any other term. */
  private static int position(Expression term, int size) {
    if (term instanceof Expression.Literal literal
        && literal.text().matches("\\d{1,9}")
        && literal.kind() == Expression.Literal.Kind.NUMBER) {
      int position = Integer.parseInt(literal.text());
      if (position < 1 || position > size) {
        throw new TextException(term.span(), "a position in the SELECT list is from 1 to " + size);
      }
      return position - 1;
    }
    return -1;
  }

  private Plan filter(
      Plan plan,
      ExpressionBinder binder,
      Aggregates groups,
      Expr condition,
      @Nullable Expression written) {
    binder.steps.replaceAll(
        step -> step.mapOperands(operand -> groups.overGroups(operand, step.span())));
    return Filter.of(
        binder.attach(plan),
        Form.conjuncts(
            groups.overGroups(condition, written == null ? select.span() : written.span())));
  }

  private List<Output> outputs(QueryExpression.Item item, ExpressionBinder binder) {
    Expression term = item.expression();
    Name name = item.name();
    if (term != null) {
      return List.of(
          new Output(term.span(), name != null ? name.text() : nameOf(term), binder.item(term)));
    }
    List<Field> fields = name == null ? binder.scope.fields() : binder.scope.of(name);
    if (name != null && fields.isEmpty()) {
      throw binder.scope.noSource(name);
    }
    return fields.stream()
        .filter(field ->
            field.reach() == Field.Reach.ANYWHERE
                || (name != null && field.reach() == Field.Reach.BY_SOURCE))
        .map(field -> new Output(item.span(), field.name(), field.symbol().ref()))
        .toList();
  }

  private static String nameOf(Expression term) {
    return switch (term) {
      case Expression.Identifier column -> column.name().text();
      case Expression.Field field -> field.name().text();
      case Expression.Cast cast -> nameOf(cast.value());
      default ->
          term instanceof Expression.Call call
                  && !call.name().span().equals(call.span())
                  && Character.isLetter(call.name().text().charAt(0))
              ? call.name().lowerCase()
              : "value";
    };
    // The name of an operator has the place of the whole call.

  }

  /**
   * Those of PARTITION BY, then those of ORDER BY. The name of an output comes before a column's.
   */
  private List<Output> keys(List<Output> outputs, ExpressionBinder binder) {
    List<Output> keys = new ArrayList<>();
    if (ordered == null) {
      return keys;
    }
    for (Expression term :
        Stream.concat(ordered.partitionBy().stream(), ordered.orderBy().stream().map(SortItem::key))
            .toList()) {
      int position = position(term, outputs.size());
      List<Expr> named =
          outputs.stream()
              .filter(output ->
                  term instanceof Expression.Identifier word && word.name().is(output.name()))
              .map(Output::value)
              .distinct()
              .toList();
      Expr value =
          position >= 0
              ? outputs.get(position).value()
              : named.size() == 1 ? named.get(0) : binder.value(term);
      keys.add(new Output(term.span(), value.shortText(), value));
    }
    return keys;
  }

  private Relation project(Plan input, List<Output> outputs, List<Output> keys) {
    Map<Symbol, Expr> assignments = new LinkedHashMap<>();
    Map<Expr, Symbol> byValue = new HashMap<>();
    List<Field> fields = new ArrayList<>();
    for (Output output : outputs) {
      Symbol symbol = context.symbols.create(output.name(), output.value());
      assignments.put(symbol, output.value());
      fields.add(Field.of(output.name(), symbol));
      if (!keys.isEmpty()) {
        byValue.putIfAbsent(output.value(), symbol);
      }
    }
    List<Symbol> keySymbols = new ArrayList<>();
    for (Output key : keys) {
      if (select.distinct() && !byValue.containsKey(key.value())) {
        throw new TextException(
            key.span(), "with SELECT DISTINCT, this must be in the SELECT list");
      }
      Symbol symbol =
          byValue.computeIfAbsent(key.value(), value -> context.symbols.create(key.name(), value));
      assignments.put(symbol, key.value());
      keySymbols.add(symbol);
    }
    assignments.putAll(Project.identity(window));
    Plan plan = new Project(input, assignments);
    Relation relation = new Relation(select.distinct() ? new Distinct(plan) : plan, fields);
    return ordered == null ? relation : order(relation, ordered, keySymbols);
  }

  private Relation order(Relation relation, QueryExpression.Ordered ordered, List<Symbol> keys) {
    int split = ordered.partitionBy().size();
    List<Symbol> partition = Symbols.concat(window, keys.subList(0, split));
    List<SortKey> order = Analytics.sortKeys(ordered.orderBy(), keys.subList(split, keys.size()));
    Plan plan = relation.plan();
    if (ordered.limit() != null) {
      Expr limit = Amounts.count(ordered.limit(), 1, context.coercions);
      plan =
          new Ranking(
              plan,
              partition,
              order,
              relation.symbols(),
              ordered.withTies() ? Measure.RANK : Measure.ROW_NUMBER,
              limit,
              null);
    } else if (split > 0) {
      throw new TextException(
          ordered.partitionBy().get(0).span(),
          "PARTITION BY here needs ORDER BY ... LIMIT; to aggregate, use GROUP BY");
    }
    return new Relation(
        plan,
        relation.fields(),
        Stream.concat(SortKey.ascending(partition).stream(), order.stream()).toList());
  }

  /** A row must leave as it entered, and NOW() would have changed by then. */
  private void checkNow(Plan plan) {
    for (Plan part : plan.all()) {
      if (part.expressions().stream().anyMatch(expr -> expr.contains(Form.NOW::equals))
          && !Traits.grows(part)) {
        throw new TextException(
            select.span(),
            "NOW() cannot be used over rows that can be retracted; use ELEMENT_TIME, or select it from ISTREAM(...) or RSTREAM(...) of this query");
      }
    }
  }
}
