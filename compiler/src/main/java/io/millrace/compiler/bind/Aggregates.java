package io.millrace.compiler.bind;

import static java.util.stream.Collectors.joining;

import io.millrace.compiler.function.Accumulators;
import io.millrace.compiler.plan.Aggregate;
import io.millrace.compiler.plan.AggregateCall;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Symbol;
import io.millrace.grammar.tree.Expression;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.TextException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects the keys and aggregates of one SELECT, and places its GROUP BY. */
final class Aggregates {
  private final Context context;
  private final Relation from;
  private final ExpressionBinder arguments;
  private final List<Expr> keys = new ArrayList<>();
  private final Map<AggregateBinder.Bound, Symbol> calls = new LinkedHashMap<>();
  private final Map<Expr, Expr> keyColumns = new HashMap<>();
  private final Set<Symbol> ungrouped = new HashSet<>();
  private @Nullable Symbol sequence;

  Aggregates(Context context, Relation from, Scope scope) {
    this.context = context;
    this.from = from;
    arguments = new ExpressionBinder(context, scope, ExpressionBinder.Clause.plain("an aggregate"));
  }

  /** The keys come before any aggregate. */
  void groupBy(Expr key, List<Step> steps) {
    keys.add(key);
    arguments.steps.addAll(steps);
  }

  Expr bind(Expression.Call call, Accumulators accumulators) {
    AggregateBinder.Bound bound =
        AggregateBinder.bind(call, accumulators, arguments, this::sequence);
    return calls
        .computeIfAbsent(
            bound,
            unused ->
                context.symbols.create(
                    label(call, bound), bound.resolved().type(), bound.nullable(keys.isEmpty())))
        .ref();
  }

  /** How plans and failures name an aggregate. */
  static String label(Expression.Call call, AggregateBinder.Bound bound) {
    String arguments =
        bound.resolved().arguments().stream()
            .limit(call.arguments().size())
            .map(Expr::shortText)
            .collect(joining(", "));
    return call.name().lowerCase()
        + ("("
            + (bound.distinct() ? "DISTINCT " : "")
            + (arguments.isEmpty() ? "*" : arguments)
            + ")")
        + (bound.filter().equals(Expr.Constant.TRUE)
            ? ""
            : " FILTER (" + bound.filter().shortText() + ")");
  }

  private Expr sequence() {
    if (sequence == null) {
      sequence = context.symbols.create("arrival", Form.SEQUENCE);
    }
    return sequence.ref();
  }

  boolean isNeeded() {
    return !keys.isEmpty() || !calls.isEmpty();
  }

  Plan place(Plan input) {
    Plan rows =
        arguments.attach(
            sequence == null ? input : Arrival.numbered(input, from.shown(), sequence));
    Columns columns = new Columns(context.symbols, rows.outputs());
    keys.forEach(key -> keyColumns.put(key, columns.of(key).ref()));
    List<AggregateCall> placed = new ArrayList<>();
    calls.forEach((bound, output) -> placed.add(bound.toCall(output, bound.operands(), columns)));
    List<Symbol> keySymbols = columns.of(keys).stream().distinct().toList();
    ungrouped.addAll(rows.outputs());
    keySymbols.forEach(ungrouped::remove);
    return new Aggregate(columns.addTo(rows), keySymbols, placed);
  }

  /** An expression over the rows as one over the groups, once they are placed. */
  Expr overGroups(Expr value, Span span) {
    Expr grouped = value.replace(keyColumns);
    for (Symbol symbol : grouped.symbols()) {
      if (ungrouped.contains(symbol)) {
        throw new TextException(
            span,
            "`%s` has many values in a group; add it to GROUP BY, or use an aggregate such as LAST(%s)"
                .formatted(symbol, symbol));
      }
    }
    return grouped;
  }
}
