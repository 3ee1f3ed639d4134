package io.millrace.compiler.bind;

import static java.util.Objects.requireNonNull;

import io.millrace.compiler.function.Coercions;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Extent;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.RangeWindow;
import io.millrace.compiler.plan.Relay;
import io.millrace.compiler.plan.RowsWindow;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Symbols;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Watch;
import io.millrace.grammar.tree.Amount;
import io.millrace.grammar.tree.Expression;
import io.millrace.grammar.tree.From;
import io.millrace.grammar.tree.TextException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Binds a window, with the watch that tells RSTREAM when it stirs. */
final class Windows {
  static final String ELEMENT_TIME = "ELEMENT_TIME";

  private Windows() {}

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
    fields.add(new Field(fields.get(0).source(), ELEMENT_TIME, time, Field.Reach.BY_NAME));
    return new Relation(new Project(stream.plan(), assignments), fields);
  }

  /** A stream as the input of a window that keeps time. */
  static Plan feed(Plan stream, Extent extent) {
    return !extent.equals(Extent.UNBOUNDED) && Traits.overruns(stream) ? new Relay(stream) : stream;
  }

  static Plan apply(From.Window window, Relation stream, Context context) {
    Coercions coercions = context.coercions;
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
    ExpressionBinder binder =
        new ExpressionBinder(
            context, new Scope(stream.fields(), null), ExpressionBinder.Clause.plain("a window"));
    List<Expr> keys = binder.values(window.partitionBy());
    if (!binder.steps.isEmpty()) {
      throw new TextException(binder.steps.get(0).span(), "a window cannot have a subquery");
    }
    if (window.rows() == null) {
      Plan watched =
          new Watch(feed(stream.plan(), extent), window.isNow() ? Extent.UNBOUNDED : extent);
      return extent.equals(Extent.UNBOUNDED) ? watched : new RangeWindow(watched, extent);
    }
    if (window.rows().unit() != null) {
      throw new TextException(
          window.rows().span(), "ROWS takes a number of rows; for a length of time, write RANGE");
    }
    Columns columns = new Columns(context.symbols, stream.plan().outputs());
    List<Symbol> partition = columns.of(keys).stream().distinct().toList();
    Plan input = columns.addTo(feed(Arrival.inOrder(stream.plan(), stream.shown()), extent));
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
}
