package io.millrace.compiler.bind;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Type;
import io.millrace.compiler.function.Accumulators;
import io.millrace.compiler.function.Coercions;
import io.millrace.compiler.function.Library;
import io.millrace.compiler.plan.AggregateCall;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Extent;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Over;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Ranking;
import io.millrace.compiler.plan.RowsWindow;
import io.millrace.compiler.plan.SortKey;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Symbols;
import io.millrace.compiler.plan.Traits;
import io.millrace.grammar.tree.Amount;
import io.millrace.grammar.tree.Expression;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.QueryExpression;
import io.millrace.grammar.tree.SortItem;
import io.millrace.grammar.tree.TextException;
import io.millrace.runtime.operator.Ranking.Measure;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds the functions with OVER of one SELECT. */
final class Analytics {
  static final List<String> FUNCTIONS = List.of("row_number", "rank", "dense_rank", "lag", "lead");

  /** So many rows at most, the current one among them, and so long ago at most. */
  private record Frame(@Nullable Expr rows, Extent extent) {}

  private final Context context;
  private final Relation from;
  private final List<QueryExpression.NamedWindow> windows;
  private final List<Symbol> reportingKey;
  private final Symbol sequence;

  Analytics(
      Context context,
      Relation from,
      List<QueryExpression.NamedWindow> windows,
      List<Symbol> reportingKey) {
    this.reportingKey = reportingKey;
    this.context = context;
    this.from = from;
    this.windows = windows;
    sequence = context.symbols.create("arrival", Form.SEQUENCE);
    Types.checkUnique(windows.stream().map(QueryExpression.NamedWindow::name).toList());
  }

  Expr bind(Expression.Call call, ExpressionBinder binder) {
    Expression.Over over = spelledOut(requireNonNull(call.modifiers().over()));
    Name name = call.name();
    Accumulators accumulators = new UserFunctions(context).aggregate(name);
    if (accumulators != null) {
      AggregateBinder.Bound bound = AggregateBinder.bind(call, accumulators, binder, sequence::ref);
      return framed(call, over, frame(over), bound, binder);
    }
    return switch (name.lowerCase()) {
      case "row_number", "rank", "dense_rank" -> rank(call, over, binder);
      case "lag" -> lag(call, over, binder);
      case "lead" ->
          throw new TextException(
              name.span(), "a frame never sees a later row; use LAG from the later row");
      default ->
          throw Library.scalar(name.lowerCase()).isPresent()
                  || context.catalog.function(name.text()) != null
              ? new TextException(
                  name.span(), "OVER follows an aggregate, LAG, ROW_NUMBER, RANK or DENSE_RANK")
              : new UserFunctions(context).unknown(name);
    };
  }

  private Expression.Over spelledOut(Expression.Over over) {
    Name name = over.name();
    if (name == null) {
      return over;
    }
    return windows.stream()
        .filter(window -> window.name().is(name.text()) && window.over().name() == null)
        .findAny()
        .orElseThrow(() ->
            new TextException(
                name.span(), "no window `" + name + "`; add WINDOW " + name + " AS (...)"))
        .over();
  }

  private Expr rank(Expression.Call call, Expression.Over over, ExpressionBinder binder) {
    if (!call.arguments().isEmpty() || call.modifiers().filter() != null || over.frame() != null) {
      throw new TextException(
          call.span(),
          "write "
              + call.name()
              + "() OVER (PARTITION BY ... ORDER BY ...), with no arguments and no frame");
    }
    Measure measure = Measure.valueOf(call.name().text().toUpperCase(Locale.ROOT));
    Symbol rank = context.symbols.create(call.name().lowerCase(), Type.BIGINT, false);
    int split = over.partitionBy().size();
    BiFunction<Plan, List<Expr>, Plan> builder =
        (plan, operands) -> {
          Columns columns = new Columns(context.symbols, plan.outputs());
          List<Symbol> keys = columns.of(operands);
          List<SortKey> order = sortKeys(over.orderBy(), keys.subList(split, keys.size()));
          List<Symbol> partition = Symbols.concat(reportingKey, keys.subList(0, split));
          List<Symbol> ties =
              measure == Measure.ROW_NUMBER ? Arrival.tieBreakers(plan, from.shown()) : List.of();
          return new Ranking(columns.addTo(plan), partition, order, ties, measure, null, rank);
        };
    binder.steps.add(new Step(call.span(), keys(over, binder), builder));
    return rank.ref();
  }

  static List<SortKey> sortKeys(List<SortItem> items, List<Symbol> symbols) {
    return IntStream.range(0, items.size())
        .mapToObj(
            i -> new SortKey(symbols.get(i), items.get(i).descending(), items.get(i).nullsFirst()))
        .toList();
  }

  /** Those of PARTITION BY, then those of ORDER BY. */
  private static List<Expr> keys(Expression.Over over, ExpressionBinder binder) {
    return binder.values(
        Stream.concat(over.partitionBy().stream(), over.orderBy().stream().map(SortItem::key))
            .toList());
  }

  private Frame frame(Expression.Over over) {
    Expression.Frame frame = over.frame();
    Amount preceding = frame == null ? null : frame.preceding();
    if (frame == null || preceding == null) {
      return new Frame(null, Extent.UNBOUNDED);
    }
    return frame.countsRows()
        ? new Frame(plusOne(Amounts.count(preceding, 0, context.coercions)), Extent.UNBOUNDED)
        : new Frame(null, new Extent(Amounts.size(preceding, context.coercions), Extent.TICK));
  }

  private Expr plusOne(Expr count) {
    return count instanceof Expr.Constant constant && constant.value() instanceof Integer known
        ? new Expr.Constant(Type.INT, known + 1)
        : Operators.call("+", context.coercions, count, new Expr.Constant(Type.INT, 1));
  }

  /** The row n back is the first of a frame of n + 1 rows, once that is full. */
  private Expr lag(Expression.Call call, Expression.Over over, ExpressionBinder binder) {
    List<Expression> terms = call.arguments();
    if (terms.isEmpty()
        || terms.size() > 3
        || call.modifiers().filter() != null
        || call.modifiers().distinct()) {
      throw new TextException(
          call.span(), "write LAG(value), LAG(value, rows) or LAG(value, rows, default)");
    }
    Coercions coercions = context.coercions;
    Expr back =
        terms.size() > 1
            ? Amounts.count(new Amount(terms.get(1).span(), terms.get(1), null), 0, coercions)
            : RowsWindow.EACH_ROW;
    Frame frame = new Frame(plusOne(back), frame(over).extent());
    AggregateBinder.Bound value =
        AggregateBinder.builtIn("first", coercions, binder.value(terms.get(0)), sequence.ref());
    Expr otherwise = terms.size() > 2 ? binder.bind(terms.get(2)) : new Expr.Untyped(null);
    Expr first = framed(call, over, frame, value, binder);
    Expr size = framed(call, over, frame, AggregateBinder.builtIn("count", coercions), binder);
    return binder.operators.cases(
        List.of(binder.operators.compare(">", size, back)), List.of(first, otherwise));
  }

  private Expr framed(
      Expression.Call call,
      Expression.Over over,
      Frame frame,
      AggregateBinder.Bound bound,
      ExpressionBinder binder) {
    Symbol output =
        context.symbols.create(
            Aggregates.label(call, bound), bound.resolved().type(), bound.nullable(false));
    List<Expr> keys = keys(over, binder);
    BiFunction<Plan, List<Expr>, Plan> builder =
        (plan, operands) -> {
          checkStream(plan, call, over, operands.subList(over.partitionBy().size(), keys.size()));
          Over last =
              plan instanceof Over found && canShare(found, frame, operands, over) ? found : null;
          Plan input =
              last != null
                  ? last.input()
                  : Windows.feed(Arrival.inOrder(plan, from.shown()), frame.extent());
          if (!input.outputs().contains(sequence)) {
            input = Project.extend(input, Map.of(sequence, Form.SEQUENCE));
          }
          Columns columns = new Columns(context.symbols, input.outputs());
          List<Symbol> partition =
              columns.of(operands.subList(0, over.partitionBy().size())).stream()
                  .distinct()
                  .toList();
          List<AggregateCall> calls = new ArrayList<>(last == null ? List.of() : last.calls());
          calls.add(bound.toCall(output, operands.subList(keys.size(), operands.size()), columns));
          return new Over(columns.addTo(input), partition, frame.rows(), frame.extent(), calls);
        };
    binder.steps.add(
        new Step(
            call.span(),
            Stream.concat(keys.stream(), bound.operands().stream()).toList(),
            builder));
    return output.ref();
  }

  private static boolean canShare(
      Over last, Frame frame, List<Expr> operands, Expression.Over over) {
    Set<Symbol> available = Set.copyOf(last.input().outputs());
    return frame.equals(new Frame(last.rows(), last.extent()))
        && last.partition().stream()
            .map(Symbol::ref)
            .toList()
            .equals(operands.subList(0, over.partitionBy().size()))
        && operands.stream().allMatch(operand -> available.containsAll(operand.symbols()));
  }

  private static void checkStream(
      Plan plan, Expression.Call call, Expression.Over over, List<Expr> order) {
    if (!Traits.grows(plan)) {
      throw new TextException(
          call.span(),
          call.name()
              + " with OVER reads a stream, and these rows can be retracted; remove the window, or read ISTREAM(...) of them");
    }
    for (int i = 0; i < order.size(); i++) {
      SortItem item = over.orderBy().get(i);
      if (item.descending() || !Windows.isTime(plan, order.get(i))) {
        throw new TextException(
            item.key().span(),
            "a stream's rows go by time; order by its time column, or leave out ORDER BY");
      }
    }
  }
}
