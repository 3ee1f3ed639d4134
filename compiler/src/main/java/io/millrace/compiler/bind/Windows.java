package io.millrace.compiler.bind;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Type;
import io.millrace.compiler.function.Coercions;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Extent;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.IntervalWindow;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Net;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.RangeWindow;
import io.millrace.compiler.plan.Relay;
import io.millrace.compiler.plan.RowsWindow;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Symbols;
import io.millrace.compiler.plan.Throttle;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.ValueWindow;
import io.millrace.compiler.plan.Watch;
import io.millrace.grammar.tree.Amount;
import io.millrace.grammar.tree.Expression;
import io.millrace.grammar.tree.From;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.TextException;
import io.millrace.grammar.tree.Window;
import io.millrace.runtime.value.Carrier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds a window, with the watch that tells RSTREAM when it stirs. */
final class Windows {
  static final String ELEMENT_TIME = "ELEMENT_TIME";

  private final Context context;
  private final Coercions coercions;
  private final Relation stream;
  private final ExpressionBinder binder;
  private final Columns columns;

  Windows(Context context, Relation stream) {
    this.context = context;
    this.stream = stream;
    coercions = context.coercions;
    binder =
        new ExpressionBinder(
            context, new Scope(stream.fields(), null), ExpressionBinder.Clause.plain("a window"));
    columns = new Columns(context.symbols, stream.plan().outputs());
  }

  static boolean isTime(Plan stream, Expr value) {
    return value.equals(Form.NOW)
        || (value instanceof Expr.Ref ref && Traits.isTime(stream, ref.symbol()));
  }

  /** Adds ELEMENT_TIME to a stream that has no column of that name. */
  static Relation timed(Relation stream, Symbols symbols) {
    if (stream.fields().stream().anyMatch(field -> field.name().equalsIgnoreCase(ELEMENT_TIME))) {
      return stream;
    }
    Symbol time = symbols.create(ELEMENT_TIME, Form.NOW);
    Map<Symbol, Expr> assignments = Project.identity(stream.symbols());
    assignments.put(time, Form.NOW);
    List<Field> fields = new ArrayList<>(stream.fields());
    fields.add(new Field(fields.get(0).source(), ELEMENT_TIME, time, Field.Reach.BY_NAME, null));
    return new Relation(new Project(stream.plan(), assignments), fields);
  }

  /** A stream as the input of an operator whose clock stops at the end of input. */
  static Plan feed(Plan stream) {
    return Traits.overruns(stream) ? new Relay(stream) : stream;
  }

  static Plan feed(Plan stream, Extent extent) {
    return extent.equals(Extent.UNBOUNDED) ? stream : feed(stream);
  }

  /** Takes a way to bind the other stream of an UNTIL STREAM. */
  Relation bind(Window window, Reported reported, Function<From.Item, Relation> others) {
    List<Symbol> partition =
        columns.of(binder.values(window.partitionBy())).stream().distinct().toList();
    Relation result;
    if (window instanceof Window.Hop || window instanceof Window.Session) {
      result = reported.bind(window, stream, columns.addTo(stream.plan()), partition);
    } else if (window instanceof Window.Clipped clipped) {
      result = stream.with(clipped(clipped, others.apply(clipped.other())));
    } else {
      result = stream.with(holding(window, partition));
    }
    binder.refuseSubqueries();
    return result;
  }

  private Plan holding(Window window, List<Symbol> partition) {
    if (window instanceof Window.Sliding sliding) {
      return sliding(sliding, partition);
    } else if (window instanceof Window.FirstRange first) {
      Extent extent = new Extent(Amounts.size(first.range(), coercions), Extent.TICK);
      return new RangeWindow(
          new Watch(
              feed(new Throttle(columns.addTo(inOrder()), partition, extent.range())), extent),
          extent);
    } else if (window instanceof Window.Instants instants) {
      ValueWindow.Measure count =
          new ValueWindow.Instants(Amounts.count(instants.count(), 1, coercions));
      return new ValueWindow(
          new Watch(columns.addTo(stream.plan()), Extent.UNBOUNDED), partition, count);
    } else if (window instanceof Window.RangeOn range) {
      return new Watch(new Net(rangeOn(range, partition), false), Extent.UNBOUNDED);
    }
    Symbol end = columns.of(end((Window.Lifetimes) window));
    return new Watch(new IntervalWindow(columns.addTo(feed(stream.plan())), end), Extent.UNBOUNDED);
  }

  private Plan inOrder() {
    return Arrival.inOrder(stream.plan(), stream.shown());
  }

  private Plan sliding(Window.Sliding window, List<Symbol> partition) {
    Amount slide = window.slide();
    if (window.isNow() && (window.range() != null || window.rows() != null || slide != null)) {
      throw new TextException(window.span(), "NOW takes no RANGE, ROWS or SLIDE");
    }
    boolean slidesByRows =
        window.rows() != null && window.range() == null && slide != null && isBare(slide);
    Expr range = window.range() == null ? Extent.FOREVER : Amounts.size(window.range(), coercions);
    Extent extent =
        window.isNow()
            ? Extent.NOW
            : new Extent(
                range,
                slide == null || slidesByRows ? Extent.TICK : Amounts.size(slide, coercions));
    if (window.rows() == null) {
      Plan watched =
          new Watch(
              columns.addTo(feed(stream.plan(), extent)),
              window.isNow() ? Extent.UNBOUNDED : extent);
      return extent.equals(Extent.UNBOUNDED) ? watched : new RangeWindow(watched, extent);
    }
    if (window.rows().unit() != null) {
      throw new TextException(
          window.rows().span(), "ROWS takes a number of rows; for a length of time, write RANGE");
    }
    Plan input = columns.addTo(feed(inOrder(), extent));
    Expr rowSlide =
        slidesByRows ? Amounts.count(requireNonNull(slide), 1, coercions) : RowsWindow.EACH_ROW;
    RowsWindow rows =
        new RowsWindow(
            input, partition, Amounts.count(window.rows(), 1, coercions), rowSlide, extent);
    // Otherwise only the window itself knows when its rows change.
    return rows.isPlain() || extent.slides()
        ? rows.withInput(new Watch(input, extent))
        : new Watch(rows, Extent.UNBOUNDED);
  }

  private static boolean isBare(Amount amount) {
    return amount.unit() == null
        && !(amount.value() instanceof Expression.Literal text
            && text.kind() == Expression.Literal.Kind.STRING);
  }

  /** A row whose value is NULL is above nothing. */
  private Plan rangeOn(Window.RangeOn window, List<Symbol> partition) {
    Expr value = binder.value(window.value());
    boolean isNumber = Coercions.isNumber(value.type());
    Expr range = isNumber ? binder.bind(window.range()) : duration(window.range(), null);
    if (!range.symbols().isEmpty() || range.nullable() || range.isVolatile()) {
      throw new TextException(window.range().span(), "the range of RANGE ... ON is a constant");
    }
    Expr written =
        ExpressionBinder.at(window.span(), () -> Operators.call("-", coercions, value, range));
    List<Expr> pair =
        ExpressionBinder.at(
            window.span(), () -> binder.operators.unify("compare", List.of(value, written)));
    List<Symbol> both =
        columns.of(
            pair.stream()
                .map(each ->
                    Carrier.of(each.type()) == Carrier.REFERENCE
                        ? coercions.convert(each, Type.DOUBLE)
                        : each)
                .toList());
    Plan input = new Filter(columns.addTo(stream.plan()), Form.not(Form.isNull(both.get(0).ref())));
    return new ValueWindow(input, partition, new ValueWindow.Above(both.get(0), both.get(1)));
  }

  /** An end that is past the end of time is NULL, and so never comes. */
  private Expr end(Window.Lifetimes window) {
    List<Expr> ends = new ArrayList<>();
    if (window.duration() != null) {
      Expr duration = duration(window.duration(), window.unit());
      ends.add(
          context.let(
              duration,
              once ->
                  new Form(
                      Form.Op.TRY,
                      Type.TIMESTAMP,
                      List.of(Operators.call("+", coercions, Form.NOW, once)))));
    }
    if (window.until() != null) {
      ends.add(binder.as(window.until(), Type.TIMESTAMP, "UNTIL"));
    }
    return ends.size() == 1 ? ends.get(0) : new Form(Form.Op.LEAST, Type.TIMESTAMP, ends);
  }

  /** A number with no unit means seconds. */
  private Expr duration(Expression written, @Nullable Name unit) {
    Expr value = binder.bind(written);
    if (unit == null && !Coercions.isNumber(value.type())) {
      return binder.as(written, Type.INTERVAL, "RANGE");
    }
    return ExpressionBinder.at(
        written.span(),
        () ->
            Operators.call(
                "*", coercions, new Expr.Constant(Type.INTERVAL, Amounts.ticks(unit)), value));
  }

  /** The comparison of the times also keeps a row apart from an equal one of another time. */
  private Plan clipped(Window.Clipped window, Relation other) {
    if (!Traits.grows(other.plan())) {
      throw new TextException(
          window.other().span(), "UNTIL STREAM needs a stream, and this is a relation");
    }
    Symbol start = columns.of(Form.NOW);
    Plan rows = Watch.removeAll(holding(window.window(), List.of()));
    Columns otherColumns = new Columns(context.symbols, other.plan().outputs());
    Expr notBefore =
        Form.test(
            window.later() ? Form.Op.LESS : Form.Op.AT_MOST,
            start.ref(),
            otherColumns.of(Form.NOW).ref());
    Scope both =
        new Scope(Stream.concat(stream.fields().stream(), other.fields().stream()).toList(), null);
    ExpressionBinder on =
        new ExpressionBinder(context, both, ExpressionBinder.Clause.plain("a window"));
    Expr condition = Form.and(List.of(notBefore, on.condition(window.on())));
    on.refuseSubqueries();
    Plan ends = otherColumns.addTo(Watch.removeAll(other.plan()));
    return new Watch(
        new Net(
            new Join(rows, ends, From.Join.Kind.LEFT, List.of(), condition, null, Join.Plain.CLIP),
            false),
        Extent.UNBOUNDED);
  }
}
