package io.millrace.compiler.bind;

import static java.util.stream.Collectors.joining;

import io.millrace.api.Type;
import io.millrace.compiler.function.Accumulators;
import io.millrace.compiler.plan.Aggregate;
import io.millrace.compiler.plan.AggregateCall;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Symbols;
import io.millrace.grammar.tree.Expression;
import io.millrace.grammar.tree.From;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.TextException;
import io.millrace.runtime.operator.Emit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects the keys and aggregates of one SELECT, and places its GROUP BY. */
@SuppressWarnings("ReferenceEquality")
final class Aggregates {
  private final Context context;
  private final Relation from;
  private final Reported reported;

  /** The key of the reporting window, which every group has as well. */
  private final List<Symbol> window;

  private final boolean isFiltered;
  private final ExpressionBinder arguments;
  private final List<Expr> keys = new ArrayList<>();
  private final Map<AggregateBinder.Bound, Symbol> calls = new LinkedHashMap<>();
  private final Map<Expr, Expr> keyColumns = new HashMap<>();
  private final Set<Symbol> ungrouped = new HashSet<>();
  private @Nullable Symbol sequence;

  Aggregates(
      Context context,
      Relation from,
      Scope scope,
      Reported reported,
      List<Symbol> window,
      boolean isFiltered) {
    this.context = context;
    this.from = from;
    this.reported = reported;
    this.window = window;
    this.isFiltered = isFiltered;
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
    boolean mayBeEmpty =
        keys.isEmpty() || (groupsAreWindows() && (isFiltered || reported.includesEmpty()));
    return calls
        .computeIfAbsent(
            bound,
            _ ->
                context.symbols.create(
                    label(call, bound), bound.resolved().type(), bound.nullable(mayBeEmpty)))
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
      sequence =
          context.symbols.create(
              "arrival", Arrival.stamp(reported.isEmpty() ? Emit.FINAL : reported.emit));
    }
    return sequence.ref();
  }

  boolean isNeeded() {
    return !keys.isEmpty() || !calls.isEmpty();
  }

  private boolean followsFromWindow(Expr key) {
    return !window.isEmpty() && window.containsAll(key.symbols()) && !key.canFail();
  }

  private boolean groupsAreWindows() {
    return !window.isEmpty() && keys.stream().allMatch(this::followsFromWindow);
  }

  /**
   * A reporting window has its row even if WHERE leaves it no others. Where it can, WHERE becomes
   * the filter of each aggregate, so that every row still reaches the group; a session needs that
   * too.
   */
  Plan place(Plan input) {
    boolean hasEachWindow = groupsAreWindows() && (keys.isEmpty() || reported.includesEmpty());
    boolean isPlain =
        groupsAreWindows() && reported.isWindow(from.plan()) && !reported.includesEmpty();
    if (isPlain
        && input instanceof Filter where
        && where.input() == from.plan()
        && (hasEachWindow || reported.windowing() instanceof Reporting.Session)) {
      if (hasEachWindow) {
        return aggregate(from.plan(), where.condition());
      }
      Symbol count =
          calls.computeIfAbsent(
              AggregateBinder.builtIn("count", context.coercions),
              _ -> context.symbols.create("count(*)", Type.BIGINT, false));
      return new Filter(
          aggregate(from.plan(), where.condition()),
          Form.test(Form.Op.LESS, Expr.Constant.of(0), count.ref()));
    }
    Aggregate groups = aggregate(input, Expr.Constant.TRUE);
    return hasEachWindow && !(isPlain && input == from.plan()) ? forEachWindow(groups) : groups;
  }

  private Aggregate aggregate(Plan input, Expr where) {
    Plan rows =
        arguments.attach(
            sequence == null ? input : Arrival.numbered(input, from.shown(), sequence));
    Columns columns = new Columns(context.symbols, rows.outputs());
    List<Expr> own = keys.stream().filter(key -> !followsFromWindow(key)).toList();
    own.forEach(key -> keyColumns.put(key, columns.of(key).ref()));
    List<AggregateCall> placed = new ArrayList<>();
    calls.forEach((bound, output) ->
        placed.add(bound.toCall(output, bound.where(where).operands(), columns)));
    List<Symbol> keySymbols = Symbols.concat(window, columns.of(own));
    ungrouped.addAll(rows.outputs());
    keySymbols.forEach(ungrouped::remove);
    return new Aggregate(columns.addTo(rows), keySymbols, placed);
  }

  private Plan forEachWindow(Aggregate groups) {
    Map<Symbol, Expr> renamed = new LinkedHashMap<>();
    window.forEach(
        symbol -> renamed.put(context.symbols.create(symbol.name(), symbol.ref()), symbol.ref()));
    Expr condition = Reported.sameWindow(window, List.copyOf(renamed.keySet()));
    return withGroups(
        reported.each(window), groups, renamed, condition, Join.Plain.RELATIONS, context.symbols);
  }

  /**
   * Adds to each row the aggregates of the group that meets the condition, which reads these
   * columns of the groups. With no such group they are those of no rows: 0 for a count, or else
   * NULL.
   */
  static Plan withGroups(
      Plan rows,
      Aggregate groups,
      Map<Symbol, Expr> columns,
      Expr condition,
      Join.Mode mode,
      Symbols symbols) {
    Map<Symbol, Expr> padded = new LinkedHashMap<>(columns);
    Map<Symbol, Expr> results = Project.identity(rows.outputs());
    for (AggregateCall call : groups.calls()) {
      Symbol output = call.output();
      Symbol found = symbols.create(output.name(), output.type(), true);
      padded.put(found, output.ref());
      results.put(
          output,
          output.nullable()
              ? found.ref()
              : new Form(
                  Form.Op.COALESCE, output.type(), List.of(found.ref(), Expr.Constant.of(0))));
    }
    return new Project(
        new Join(
            rows,
            new Project(groups, padded),
            From.Join.Kind.LEFT,
            List.of(),
            condition,
            null,
            mode),
        results);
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
