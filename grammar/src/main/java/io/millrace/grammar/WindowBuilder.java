package io.millrace.grammar;

import static io.millrace.grammar.Tokens.has;
import static io.millrace.grammar.Tokens.name;
import static io.millrace.grammar.Tokens.span;

import io.millrace.grammar.parser.CqlParser;
import io.millrace.grammar.parser.CqlParser.WindowClauseContext;
import io.millrace.grammar.tree.Amount;
import io.millrace.grammar.tree.Expression;
import io.millrace.grammar.tree.From;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.TextException;
import io.millrace.grammar.tree.Window;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds one window from its clauses, which may come in any order. */
final class WindowBuilder {
  private final QueryBuilder queries;
  private final ExpressionBuilder expressions;
  private final Span span;

  /**
   * By their first word; that of UNTIL STREAM counts as STREAM. Each is taken out as it is used.
   */
  private final Map<String, WindowClauseContext> clauses = new LinkedHashMap<>();

  private final List<Expression> keys;

  WindowBuilder(QueryBuilder queries, CqlParser.WindowContext context) {
    this.queries = queries;
    expressions = queries.expressions;
    span = span(context);
    for (WindowClauseContext clause : context.windowClause()) {
      if (clauses.put(has(clause, "STREAM") ? "STREAM" : Tokens.upper(clause.getStart()), clause)
          != null) {
        throw new TextException(span(clause), "this clause comes twice in the window");
      }
    }
    WindowClauseContext partition = clauses.remove("PARTITION");
    keys = expressions.partitionBy(partition == null ? null : partition.partitionBy());
  }

  Window build() {
    if (clauses.isEmpty()) {
      throw new TextException(span, "a window needs ROWS, RANGE or NOW after PARTITION BY");
    }
    Window window = reporting();
    if (window == null) {
      window = clipped(holding());
    }
    if (!clauses.isEmpty()) {
      WindowClauseContext extra = clauses.values().iterator().next();
      throw new TextException(
          span(extra),
          Tokens.upper(extra.getStart()) + " does not go with the rest of this window");
    }
    return window;
  }

  private @Nullable Amount amount(String word) {
    WindowClauseContext clause = clauses.remove(word);
    if (clause == null || clause.amount() == null) {
      return null;
    }
    return Tokens.signedAmount(clause, clause.amount());
  }

  private @Nullable Window reporting() {
    Amount gap = amount("SESSION");
    if (gap != null) {
      return new Window.Session(span, keys, gap);
    }
    boolean tumbles = clauses.containsKey("TUMBLE");
    Amount size = amount(tumbles ? "TUMBLE" : "HOP");
    if (size == null) {
      return null;
    }
    Amount every = tumbles ? size : amount("EVERY");
    if (every == null) {
      throw new TextException(span, "HOP needs EVERY, as in [HOP 5 MINUTES EVERY 1 MINUTE]");
    }
    WindowClauseContext zone = clauses.remove("ZONE");
    return new Window.Hop(
        span,
        keys,
        size,
        every,
        amount("OFFSET"),
        zone == null ? null : Tokens.string(zone.STRING()),
        clauses.remove("INCLUDE") != null);
  }

  private Window holding() {
    Amount first = amount("FIRST");
    if (first != null) {
      return new Window.FirstRange(span, keys, first);
    }
    Amount instants = amount("INSTANTS");
    if (instants != null) {
      return new Window.Instants(span, keys, instants);
    }
    WindowClauseContext range = clauses.get("RANGE");
    if (range != null && range.on != null) {
      clauses.remove("RANGE");
      return new Window.RangeOn(
          span, keys, expressions.visit(range.value), expressions.visit(range.on));
    }
    return clauses.containsKey("UNTIL") || (range != null && range.value != null)
        ? lifetimes()
        : sliding();
  }

  private Window lifetimes() {
    WindowClauseContext until = clauses.remove("UNTIL");
    Expression end = until == null ? null : expressions.visit(until.value);
    WindowClauseContext range = clauses.get("RANGE");
    if (range != null && range.value != null) {
      clauses.remove("RANGE");
      return new Window.Lifetimes(
          span,
          keys,
          expressions.visit(range.value),
          range.unit() == null ? null : name(range.unit()),
          end);
    }
    Amount fixed = amount("RANGE");
    return new Window.Lifetimes(
        span, keys, fixed == null ? null : new Expression.Interval(fixed.span(), fixed), null, end);
  }

  private Window sliding() {
    if (has(clauses.get("ROWS"), "UNBOUNDED")
        && clauses.containsKey("SLIDE")
        && !clauses.containsKey("RANGE")) {
      throw new TextException(
          span, "ROWS UNBOUNDED takes no SLIDE; give a number of rows, or write RANGE UNBOUNDED");
    }
    boolean isClipped = clauses.containsKey("STREAM");
    return new Window.Sliding(
        span,
        keys,
        clauses.remove("NOW") != null,
        amount("RANGE"),
        isClipped ? null : amount("ROWS"),
        isClipped ? null : amount("SLIDE"));
  }

  private Window clipped(Window window) {
    WindowClauseContext clause =
        window instanceof Window.Sliding || window instanceof Window.Lifetimes
            ? clauses.remove("STREAM")
            : null;
    if (clause == null) {
      return window;
    }
    Name alias = clause.alias() == null ? null : name(clause.alias());
    From.Item other =
        new From.Item(
            span(clause.source()), queries.source(clause.source()), null, null, alias, List.of());
    return new Window.Clipped(
        span, window, has(clause, "LATER"), other, expressions.visit(clause.expression()));
  }
}
