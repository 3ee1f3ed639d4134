package io.millrace.compiler.bind;

import io.millrace.compiler.function.Coercions;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Symbols;
import io.millrace.grammar.tree.QueryExpression;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.TextException;
import io.millrace.runtime.operator.Emit;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What the binding of one query shares, with the time zone and the WITH names of the text in hand.
 */
@SuppressWarnings("ReferenceEquality")
final class Context {
  /** A query of a WITH, and what it sees. */
  record With(QueryExpression.NamedQuery query, Context context, @Nullable Scope outer) {}

  /**
   * What a SELECT with reporting windows takes from its place: when the query emits, and, in a
   * subquery of another such SELECT, the window that that one is run for.
   */
  record Setting(Emit emit, Reporting.@Nullable Windowing windowing, List<Symbol> key) {
    static final Setting NONE = new Setting(Emit.FINAL, null, List.of());
  }

  private static final class Progress {
    final Deque<Catalog.Entry> expanding = new ArrayDeque<>();
    final Map<Expr, Symbol> lets = new HashMap<>();
    final Set<With> bound = Collections.newSetFromMap(new IdentityHashMap<>());
    final Budget budget;

    /** Whether a query of a WITH has been bound twice. */
    boolean repeatsWith;

    Progress(Budget budget) {
      this.budget = budget;
    }
  }

  final Catalog catalog;
  final Symbols symbols;
  final Coercions coercions;
  final Map<String, With> withs;
  final Setting setting;
  private final Progress progress;

  Context(Catalog catalog) {
    this(
        catalog,
        new Symbols(),
        new Coercions(catalog.zone),
        Map.of(),
        Setting.NONE,
        new Progress(new Budget(catalog.spending)));
  }

  private Context(
      Catalog catalog,
      Symbols symbols,
      Coercions coercions,
      Map<String, With> withs,
      Setting setting,
      Progress progress) {
    this.setting = setting;
    this.catalog = catalog;
    this.symbols = symbols;
    this.coercions = coercions;
    this.withs = withs;
    this.progress = progress;
  }

  Context with(With with) {
    Map<String, With> more = new HashMap<>(withs);
    more.put(with.query().name().lowerCase(), with);
    return new Context(catalog, symbols, coercions, more, setting, progress);
  }

  Context within(Setting other) {
    return new Context(catalog, symbols, coercions, withs, other, progress);
  }

  /** Returns whether this is the first time. */
  boolean noteBinding(With with) {
    return progress.bound.add(with);
  }

  void noteUse(With with) {
    progress.repeatsWith |= !noteBinding(with);
  }

  /** Binds the body of a view or a function, which sees nothing of the place that uses it. */
  <T> T expand(Catalog.Entry entry, Span use, Function<Context, T> body) {
    if (progress.expanding.stream().anyMatch(open -> open.statement() == entry.statement())) {
      throw new TextException(
          use,
          "`"
              + entry.name()
              + "` depends on itself; views, queries and functions cannot form a cycle");
    }
    budget().checkLevels(progress.expanding.size(), use);
    progress.expanding.push(entry);
    try {
      return body.apply(
          new Context(
              catalog, symbols, new Coercions(entry.zone()), Map.of(), Setting.NONE, progress));
    } catch (TextException e) {
      throw entry.isImported()
          ? new TextException(use, "in `" + entry.name() + "`: " + e.getMessage())
          : e;
    } finally {
      progress.expanding.pop();
    }
  }

  Budget budget() {
    return progress.budget;
  }

  /** Those of the statement itself are free, since the size of the text bounds them. */
  void countTerms(int count, Span span) {
    if (progress.expanding.size() > 1 || progress.repeatsWith) {
      budget().countTerms(count, span);
    }
  }

  /** Evaluates a value once, for a body that uses it many times. */
  Expr let(Expr value, UnaryOperator<Expr> body) {
    if (value.isTrivial() || value instanceof Expr.Untyped) {
      return body.apply(value);
    }
    Symbol symbol = standIn(value);
    return new Expr.Let(symbol, value, body.apply(symbol.ref()));
  }

  /** Equal values share a symbol, so that GROUP BY can match what is made of them. */
  Symbol standIn(Expr value) {
    return progress.lets.computeIfAbsent(value, _ -> symbols.create(value.shortText(), value));
  }
}
