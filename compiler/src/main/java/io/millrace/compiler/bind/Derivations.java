package io.millrace.compiler.bind;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Column;
import io.millrace.api.Type;
import io.millrace.compiler.function.Overloads;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Scan;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Traits;
import io.millrace.grammar.tree.Expression;
import io.millrace.grammar.tree.From;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.Statement;
import io.millrace.grammar.tree.TextException;
import io.millrace.runtime.operator.Emit;
import io.millrace.runtime.program.Derivation.Kind;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.program.StreamDefinition.ColumnDefinition;
import io.millrace.runtime.program.StreamDefinition.Timing;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Binds what gives rows a new time. The engine deals with time and disorder at the entrance of a
 * stream, so each is a hidden query that feeds a stream.
 */
public final class Derivations {
  /** A {@link Derivation} that is still to be compiled. */
  public record Bound(Kind kind, StreamDefinition stream, BoundQuery query, long shift) {}

  private final Catalog catalog;
  private final IdentityHashMap<Object, StreamDefinition> bySyntax = new IdentityHashMap<>();
  final List<Bound> all = new ArrayList<>();

  Derivations(Catalog catalog) {
    this.catalog = catalog;
  }

  private static ColumnDefinition hiddenTime() {
    return ColumnDefinition.plain(Column.notNull("_element_time", Type.TIMESTAMP));
  }

  private static Expr time(Context context, List<Field> fields, Expression written) {
    ExpressionBinder binder =
        new ExpressionBinder(
            context, new Scope(fields, null), ExpressionBinder.Clause.plain("TIME BY"));
    Expr time = binder.as(written, Type.TIMESTAMP, "TIME BY");
    binder.refuseSubqueries();
    return time;
  }

  /** Gives an input the hidden column of a TIME BY that is no plain column. */
  StreamDefinition computed(
      List<ColumnDefinition> columns,
      Expression timeBy,
      BiFunction<List<ColumnDefinition>, String, StreamDefinition> define) {
    Context context = new Context(catalog);
    List<ColumnDefinition> fields =
        Stream.concat(columns.stream(), Stream.of(hiddenTime())).toList();
    List<Symbol> symbols = FromBinder.symbols(fields, context.symbols);
    Expr time =
        time(
            context,
            symbols.stream()
                .limit(columns.size())
                .map(symbol -> Field.of(symbol.name(), symbol))
                .toList(),
            timeBy);
    if (time.isVolatile()) {
      throw new TextException(
          timeBy.span(), "a row has no NOW() before it has a time; write TIME BY ARRIVAL");
    }
    StreamDefinition stream = define.apply(fields, time.toString());
    Symbol result = context.symbols.create("time", time);
    Relation relation =
        new Relation(
            new Project(new Scan(stream, symbols), Map.of(result, time)),
            List.of(Field.of("time", result)));
    all.add(
        new Bound(
            Kind.TIME,
            stream,
            BoundQuery.of(
                stream.name(), timeBy.span(), relation, Emit.FINAL, null, context.symbols),
            0));
    return stream;
  }

  StreamDefinition retimed(Statement.CreateView view, Context context) {
    return once(
        view,
        () -> {
          Statement.Timing timing = view.timing();
          Expression timeBy = requireNonNull(timing.timeBy());
          Relation rows =
              stream(
                  new QueryBinder(context).bind(view.query(), null).sorted(),
                  timeBy.span(),
                  "TIME BY",
                  context);
          if (timing.lateness() == null) {
            throw new TextException(
                timeBy.span(),
                "the rows of a view come in the order of their old time; add LATENESS, and how far the new time can lag");
          }
          Expr time = time(context, rows.fields(), timeBy);
          return feed(
              Kind.VIEW,
              view.name() + " (by its new time)",
              timeBy.span(),
              rows,
              time,
              timing,
              0,
              context);
        });
  }

  StreamDefinition shifted(
      From.Shifted shift, Span span, Context context, Supplier<Relation> source) {
    return once(
        shift,
        () -> {
          long ticks = Amounts.ticks(shift.by(), -Long.MAX_VALUE);
          Relation rows = stream(source.get(), span, "SHIFT", context);
          if (Traits.sources(rows.plan()).stream()
              .noneMatch(input -> input.timing() == Timing.EVENT)) {
            throw new TextException(span, "SHIFT needs event time; add TIME BY to the stream");
          }
          Expr time =
              Operators.call(
                  "+", context.coercions, Form.NOW, new Expr.Constant(Type.INTERVAL, ticks));
          String name =
              "SHIFT(%s) #%d"
                  .formatted(
                      shift.source() instanceof From.Named named ? named.name() : "...",
                      all.size() + 1);
          return feed(Kind.SHIFT, name, span, rows, time, Statement.Timing.NONE, ticks, context);
        });
  }

  private StreamDefinition once(Object syntax, Supplier<StreamDefinition> binding) {
    StreamDefinition known = bySyntax.get(syntax);
    if (known == null) {
      known = binding.get();
      bySyntax.put(syntax, known);
      catalog.add(known);
    }
    return known;
  }

  private static Relation stream(Relation rows, Span span, String clause, Context context) {
    if (!Traits.grows(rows.plan())) {
      throw new TextException(
          span, clause + " needs a stream, and this is a relation; read ISTREAM(...) of it");
    }
    // Once they are in a stream, rows of one instant go by their arrival.
    return Windows.timed(rows.with(Arrival.inOrder(rows.plan(), rows.shown())), context.symbols);
  }

  /** A time that is a plain column stays one. */
  private StreamDefinition feed(
      Kind kind,
      String name,
      Span span,
      Relation rows,
      Expr time,
      Statement.Timing timing,
      long shift,
      Context context) {
    Expr checked =
        time.nullable()
            ? Overloads.intrinsic("timeOfRow").call(List.of(time), context.coercions)
            : time;
    Symbol result = context.symbols.create(hiddenTime().column().name(), checked);
    List<Field> fields =
        new ArrayList<>(
            rows.fields().stream().filter(field -> field.reach() == Field.Reach.ANYWHERE).toList());
    int position = fields.stream().map(field -> field.symbol().ref()).toList().indexOf(time);
    if (position < 0) {
      fields.add(Field.of(result.name(), result));
    } else {
      fields.set(position, fields.get(position).holding(result));
    }
    Relation relation = new Relation(Project.extend(rows.plan(), Map.of(result, checked)), fields);
    BoundQuery query = BoundQuery.of(name, span, relation, Emit.FINAL, null, context.symbols);
    StreamDefinition stream =
        new StreamDefinition(
            name,
            StreamDefinition.Kind.STREAM,
            query.columns().stream().map(ColumnDefinition::plain).toList(),
            Timing.EVENT,
            position < 0 ? fields.size() - 1 : position,
            position < 0 ? time.toString() : null,
            timing.lateness() == null ? 0 : Amounts.ticks(timing.lateness(), 0),
            Inputs.disorder(timing, fields.stream().map(Field::name).toList(), name),
            0,
            null);
    all.add(new Bound(kind, stream, query, shift));
    return stream;
  }
}
