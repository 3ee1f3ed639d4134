package io.millrace.compiler.bind;

import io.millrace.api.Column;
import io.millrace.api.Type;
import io.millrace.compiler.plan.Call;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Routine;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Unnest;
import io.millrace.grammar.tree.Expression;
import io.millrace.grammar.tree.From;
import io.millrace.grammar.tree.From.Join.Kind;
import io.millrace.grammar.tree.TextException;
import io.millrace.runtime.function.Intrinsics;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Binds UNNEST, and the functions that give rows: those whose result is an ARRAY or a MAP. */
final class Expansion {
  private final Context context;
  private final @Nullable Scope outer;

  Expansion(Context context, @Nullable Scope outer) {
    this.context = context;
    this.outer = outer;
  }

  Relation bind(Relation left, From.Item item, From.@Nullable Join join) {
    Kind kind = join == null ? Kind.INNER : join.kind();
    if (item.window() != null
        || (join != null && join.within() != null)
        || item.asOf() != null
        || kind == Kind.RIGHT
        || kind == Kind.FULL
        || (join != null && !join.using().isEmpty())) {
      throw new TextException(
          item.span(), "this follows a comma, JOIN or LEFT JOIN, and takes no window and no USING");
    }
    From.Expanded source = (From.Expanded) item.source();
    ExpressionBinder arguments = binder(left.fields());
    Expr collection = collection(source.call(), arguments);
    Plan input = arguments.attach(left.plan());
    Columns columns = new Columns(context.symbols, input.outputs());
    Symbol array = columns.of(collection);
    String name = item.alias() != null ? item.alias().text() : source.call().name().lowerCase();
    Symbol element = context.symbols.create(name, collection.type().member(0), true);
    Symbol position = context.symbols.create("ordinality", Type.BIGINT, kind == Kind.LEFT);

    Map<Symbol, Expr> members = new LinkedHashMap<>();
    List<Field> added = new ArrayList<>();
    boolean spreads = element.type().kind() == Type.Kind.ROW;
    for (Column member : spreads ? element.type().members() : List.<Column>of()) {
      added.add(
          Field.of(
              member.name(),
              context.symbols.of(ExpressionBinder.member(element.ref(), added.size()), members)));
    }
    if (!spreads) {
      added.add(Field.of(name, element));
    }
    if (source.withOrdinality()) {
      added.add(Field.of(position.name(), position));
    }
    List<Field> fields = new ArrayList<>(left.fields());
    fields.addAll(
        FromBinder.renamed(new Relation(input, added), item.columns(), item.alias()).fields());

    ExpressionBinder on = binder(fields);
    Expr condition =
        join == null || join.on() == null
            ? Expr.Constant.TRUE
            : on.condition(join.on()).substitute(members);
    if (!on.steps.isEmpty()) {
      throw new TextException(
          on.steps.get(0).span(), "this ON cannot have a subquery; move it to WHERE");
    }
    return new Relation(
        Project.extend(
            new Unnest(
                columns.addTo(input), array, element, position, condition, kind == Kind.LEFT),
            members),
        fields);
  }

  private ExpressionBinder binder(List<Field> fields) {
    return new ExpressionBinder(
        context, new Scope(fields, outer), ExpressionBinder.Clause.plain("FROM"));
  }

  /** A MAP becomes an ARRAY of its entries. */
  private Expr collection(Expression.Call call, ExpressionBinder binder) {
    boolean isUnnest = call.name().is("unnest");
    if (isUnnest && call.arguments().size() != 1) {
      throw new TextException(call.span(), "UNNEST takes one ARRAY or MAP");
    }
    Expr value = binder.value(isUnnest ? call.arguments().get(0) : call);
    Type type = value.type();
    if (type.kind() == Type.Kind.MAP) {
      return entries(value);
    } else if (type.kind() != Type.Kind.ARRAY) {
      throw new TextException(
          call.span(), "only an ARRAY or a MAP gives rows, and this is " + type);
    }
    return value;
  }

  /** No Java signature spells an ARRAY of ROWs, so the call is put together here. */
  private Expr entries(Expr map) {
    try {
      Routine routine =
          new Routine(
              "entries",
              Intrinsics.class.getMethod("entries", Map.class),
              List.of(new Routine.Passing(Routine.Mode.CARRIER, Map.class, false)),
              new Routine.Passing(Routine.Mode.CARRIER, List.class, false),
              Type.array(Type.row(map.type().members())),
              false,
              false,
              context.coercions.zone());
      return new Call(routine, List.of(map));
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }
}
