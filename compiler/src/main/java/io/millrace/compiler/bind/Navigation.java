package io.millrace.compiler.bind;

import io.millrace.api.Type;
import io.millrace.compiler.function.Accumulators;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Match;
import io.millrace.compiler.plan.Symbol;
import io.millrace.grammar.tree.Expression;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.TextException;
import io.millrace.runtime.text.Printable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds what the expressions of DEFINE and MEASURES say about the rows of a match. */
final class Navigation {
  private static final int MAX_OFFSET = 1000;

  /** A value of each row of some variables. */
  private record OfRows(long variables, Expr value) {}

  /** An aggregate that is worked out over the rows that the matcher gives. */
  record Replayed(Symbol output, AggregateBinder.Bound bound) {}

  final Registers registers;
  final Columns columns;
  final Map<Symbol, Symbol> lags = new LinkedHashMap<>();
  final List<Replayed> replayed = new ArrayList<>();

  /** Stands for the name of the variable that the row in hand is matched to. */
  final Symbol classifier;

  final Symbol sequence;
  boolean numbers;
  private final Map<Symbol, Integer> depths = new HashMap<>();
  private final Context context;
  private final Scope scope;
  private final Map<String, Long> variables;
  private final Match.Marks marks;
  private final boolean givesRows;

  /** Takes the bits of each variable and subset. */
  Navigation(
      Context context,
      Relation input,
      Map<String, Long> variables,
      Match.Marks marks,
      boolean givesRows) {
    this.context = context;
    this.variables = variables;
    this.marks = marks;
    this.givesRows = givesRows;
    scope = new Scope(input.fields(), null);
    registers = new Registers(context);
    columns = new Columns(context.symbols, input.plan().outputs());
    classifier = context.symbols.create("classifier", Type.VARCHAR, true);
    sequence = context.symbols.create("arrival", Form.SEQUENCE);
  }

  Expr definition(Expression term, int variable) {
    return bind(
        "DEFINE", part -> navigate(part, variable, false), binder -> binder.condition(term));
  }

  Expr measure(Expression term) {
    return bind("MEASURES", part -> navigate(part, -1, false), binder -> binder.value(term));
  }

  private <T> T bind(
      String clause,
      Function<Expression, @Nullable Expr> special,
      Function<ExpressionBinder, T> body) {
    ExpressionBinder binder =
        new ExpressionBinder(context, scope, ExpressionBinder.Clause.plain(clause), special);
    T result = body.apply(binder);
    binder.refuseSubqueries();
    return result;
  }

  /** How many rows back an expression reads. */
  int depth(Expr expr) {
    return expr.symbols().stream()
        .mapToInt(symbol -> depths.getOrDefault(symbol, 0))
        .max()
        .orElse(0);
  }

  /** Null for a term that means here what it means anywhere. The variable is -1 in MEASURES. */
  private @Nullable Expr navigate(Expression term, int variable, boolean isFinal) {
    if (isColumn(term)) {
      return at("last", ofRows(term), 0, variable);
    } else if (!(term instanceof Expression.Call call) || call.modifiers().over() != null) {
      return null;
    } else {
      return call(call, variable, isFinal);
    }
  }

  private boolean isColumn(Expression term) {
    return (term instanceof Expression.Identifier word && scope.own(null, word.name()) != null)
        || (term instanceof Expression.Field field && field.base() instanceof Expression.Identifier)
        || (term instanceof Expression.Call call && call.name().is("classifier"));
  }

  private @Nullable Expr call(Expression.Call call, int variable, boolean isFinal) {
    String name = call.name().lowerCase();
    return switch (name) {
      case "running", "final" -> {
        if (name.equals("final") && variable >= 0) {
          throw new TextException(
              call.span(), "DEFINE sees the match so far, and cannot use FINAL");
        }
        Expr value =
            call.arguments().size() == 1
                ? navigate(call.arguments().get(0), variable, name.equals("final"))
                : null;
        if (value == null) {
          throw new TextException(
              call.span(), "RUNNING and FINAL go before FIRST, LAST or an aggregate");
        }
        yield name.equals("final") ? registers.whole(value) : value;
      }
      case "first", "last" -> at(name, ofRows(argument(call)), offset(call, 0), variable);
      case "prev" -> previous(call, variable);
      case "match_number" -> {
        if (variable >= 0) {
          throw new TextException(call.span(), "MATCH_NUMBER is not supported in DEFINE");
        }
        numbers = true;
        yield marks.number().ref();
      }
      case "next", "now" ->
          throw new TextException(
              call.span(),
              name.equals("now")
                  ? "NOW() is not supported in a pattern; use ELEMENT_TIME"
                  : "NEXT is not supported; give the later row a variable, and compare it with PREV");
      default -> {
        Accumulators accumulators = new UserFunctions(context).aggregate(call.name());
        yield accumulators == null ? null : aggregate(call, accumulators, variable, isFinal);
      }
    };
  }

  private static Expression argument(Expression.Call call) {
    if (call.arguments().isEmpty()
        || call.arguments().size() > 2
        || !call.modifiers().equals(Expression.Modifiers.NONE)) {
      throw new TextException(
          call.span(),
          "in a pattern, write %s(value) or %s(value, rows)".formatted(call.name(), call.name()));
    }
    return call.arguments().get(0);
  }

  private static int offset(Expression.Call call, int otherwise) {
    if (call.arguments().size() < 2) {
      return otherwise;
    } else if (call.arguments().get(1) instanceof Expression.Literal count
        && count.text().matches("\\d{1,4}")
        && Integer.parseInt(count.text()) <= MAX_OFFSET) {
      return Integer.parseInt(count.text());
    }
    throw new TextException(
        call.arguments().get(1).span(), "this is a whole number of rows, from 0 to " + MAX_OFFSET);
  }

  /** While a variable is being defined, its last row is the row in hand. */
  private Expr at(String end, OfRows rows, int offset, int variable) {
    if (end.equals("first")) {
      return registers.first(rows.variables, rows.value, offset);
    }
    return offset == 0 && variable >= 0 && (rows.variables >>> variable & 1) != 0
        ? rows.value
        : registers.last(rows.variables, rows.value, offset);
  }

  /**
   * Each row carries the values of the rows before it, so PREV reads the same row as its argument.
   */
  private Expr previous(Expression.Call call, int variable) {
    Expression term = argument(call);
    boolean isFinal =
        term instanceof Expression.Call semantics && semantics.name().is("final") && variable < 0;
    if (term instanceof Expression.Call semantics && (isFinal || semantics.name().is("running"))) {
      term = argument(semantics);
    }
    Expression.Call inner =
        term instanceof Expression.Call end && (end.name().is("first") || end.name().is("last"))
            ? end
            : null;
    OfRows rows = ofRows(inner == null ? term : argument(inner));
    if (rows.value.symbols().contains(classifier)) {
      throw new TextException(
          call.span(), "PREV of CLASSIFIER is not supported; use LAST(CLASSIFIER(), 1)");
    }
    Symbol value = columns.of(rows.value);
    for (int depth = 1; depth <= offset(call, 1); depth++) {
      value = lag(value, depth);
    }
    Expr found =
        at(
            inner == null ? "last" : inner.name().lowerCase(),
            new OfRows(rows.variables, value.ref()),
            inner == null ? 0 : offset(inner, 0),
            variable);
    return isFinal ? registers.whole(found) : found;
  }

  private Symbol lag(Symbol newer, int depth) {
    for (Map.Entry<Symbol, Symbol> lag : lags.entrySet()) {
      if (lag.getValue().equals(newer)) {
        return lag.getKey();
      }
    }
    Symbol lag =
        context.symbols.create(Printable.shorten("prev(" + newer + ")", 60), newer.type(), true);
    lags.put(lag, newer);
    depths.put(lag, depth);
    return lag;
  }

  private Expr aggregate(
      Expression.Call written, Accumulators accumulators, int variable, boolean isFinal) {
    Set<Long> named = new HashSet<>();
    Expression.Call call = written;
    if (written.modifiers().star() && !written.arguments().isEmpty()) {
      named.add(bits(((Expression.Identifier) written.arguments().get(0)).name()));
      call = new Expression.Call(written.span(), written.name(), List.of(), written.modifiers());
    }
    Expression.Call plain = call;
    AggregateBinder.Bound bound =
        bind(
            "an aggregate",
            part -> ofOneRow(part, named),
            binder -> AggregateBinder.bind(plain, accumulators, binder, sequence::ref));
    long rows = only(named, call.span());
    Expr value =
        context.catalog.function(call.name().text()) == null
            ? registers.aggregate(call.name().lowerCase(), rows, bound)
            : null;
    if (value != null) {
      return value;
    } else if (variable >= 0 || (isFinal && givesRows)) {
      throw new TextException(
          call.span(),
          (variable >= 0 ? "DEFINE supports" : "under ALL ROWS PER MATCH, FINAL supports")
              + " only COUNT, SUM, AVG, MIN and MAX, without DISTINCT");
    }
    List<Expr> tests =
        IntStream.range(0, Long.SIZE)
            .filter(bit -> rows != Registers.ALL && (rows >>> bit & 1) != 0)
            .mapToObj(bit ->
                Form.test(Form.Op.EQUAL, marks.variable().ref(), new Expr.Constant(Type.INT, bit)))
            .toList();
    AggregateBinder.Bound ofRows =
        bound.where(tests.isEmpty() ? isMatched(marks) : Operators.or(tests));
    Symbol output =
        context.symbols.create(
            Aggregates.label(call, bound), bound.resolved().type(), ofRows.nullable(true));
    replayed.add(new Replayed(output, ofRows));
    return output.ref();
  }

  static Expr isMatched(Match.Marks marks) {
    return Form.test(Form.Op.AT_MOST, new Expr.Constant(Type.INT, 0), marks.variable().ref());
  }

  private OfRows ofRows(Expression term) {
    Set<Long> named = new HashSet<>();
    Expr value =
        bind("FIRST, LAST or PREV", part -> ofOneRow(part, named), binder -> binder.value(term));
    return new OfRows(only(named, term.span()), value);
  }

  private static long only(Set<Long> named, Span span) {
    if (named.size() > 1) {
      throw new TextException(span, "all the columns here must be of one variable");
    }
    return named.stream().findAny().orElse(Registers.ALL);
  }

  /** Notes the variables that a term names. */
  private @Nullable Expr ofOneRow(Expression term, Set<Long> named) {
    if (term instanceof Expression.Call call && call.name().is("classifier")) {
      named.add(
          call.arguments().size() == 1
                  && call.arguments().get(0) instanceof Expression.Identifier subset
              ? bits(subset.name())
              : Registers.ALL);
      return classifier.ref();
    } else if (term instanceof Expression.Call call
        && Set.of("prev", "next", "first", "last", "match_number", "now")
            .contains(call.name().lowerCase())) {
      throw new TextException(
          call.span(),
          call.name() + " cannot be nested here; only PREV(FIRST(...)) and PREV(LAST(...)) can");
    } else if (term instanceof Expression.Field field
        && field.base() instanceof Expression.Identifier base
        && isVariable(base.name())) {
      named.add(bits(base.name()));
      Field column = scope.own(null, field.name());
      if (column == null) {
        throw scope.noColumn(field.name());
      }
      return column.value();
    } else if (isColumn(term)) {
      named.add(Registers.ALL);
    }
    return null;
  }

  /** Before a dot, a name that is no ROW and no source is meant as one. */
  private boolean isVariable(Name name) {
    return variables.containsKey(name.text())
        || (scope.own(null, name) == null && scope.of(name).isEmpty());
  }

  long bits(Name name) {
    Long bits = variables.get(name.text());
    if (bits == null) {
      throw new TextException(
          name.span(),
          "no variable `"
              + name
              + "` in PATTERN or SUBSET; there are "
              + String.join(", ", variables.keySet()));
    }
    return bits;
  }
}
