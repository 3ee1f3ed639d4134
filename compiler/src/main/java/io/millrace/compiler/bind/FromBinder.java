package io.millrace.compiler.bind;

import io.millrace.api.Type;
import io.millrace.compiler.plan.Begin;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Extent;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Net;
import io.millrace.compiler.plan.OuterRow;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Scan;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Watch;
import io.millrace.grammar.tree.Expression;
import io.millrace.grammar.tree.From;
import io.millrace.grammar.tree.From.Join.Kind;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.TextException;
import io.millrace.runtime.program.StreamDefinition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds a FROM clause. */
final class FromBinder {
  private final Context context;
  private final @Nullable Scope outer;
  private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  FromBinder(Context context, @Nullable Scope outer) {
    this.context = context;
    this.outer = outer;
  }

  Relation bind(From from) {
    if (from instanceof From.Join comma && isLateral(comma)) {
      return bind(prepend(comma, comma.right()));
    } else if (from instanceof From.Join join) {
      Relation left = bind(join.left());
      return join.right() instanceof From.Item item && item.source() instanceof From.Expanded
          ? expansion(left, item, join)
          : join(
              join, left, join.right() instanceof From.Item item ? item(item) : bind(join.right()));
    }
    From.Item item = (From.Item) from;
    if (item.asOf() != null) {
      throw new TextException(
          item.asOf().span(), "FOR SYSTEM_TIME belongs to the right side of a JOIN with a stream");
    } else if (item.source() instanceof From.Expanded) {
      if (outer == null) {
        throw new TextException(
            item.span(),
            "this expands each row of a source; name that first, as in FROM s, UNNEST(s.items)");
      }
      return expansion(new Relation(new OuterRow(), List.of()), item, null);
    }
    return item(item);
  }

  /** Whether it is {@code a, b JOIN UNNEST(...)}, where the UNNEST may read a as well as b. */
  private static boolean isLateral(From.Join comma) {
    boolean expands = false;
    for (From part = comma.right(); part instanceof From.Join join; part = join.left()) {
      if (join.kind() == Kind.RIGHT || join.kind() == Kind.FULL || !join.using().isEmpty()) {
        return false;
      }
      expands |= join.right() instanceof From.Item item && item.source() instanceof From.Expanded;
    }
    return expands && comma.on() == null && comma.using().isEmpty();
  }

  /** Moves a comma, with its left side, to the start of a chain of joins. */
  private static From prepend(From.Join comma, From chain) {
    return chain instanceof From.Join join
        ? new From.Join(
            join.span(),
            join.kind(),
            prepend(comma, join.left()),
            join.right(),
            join.on(),
            join.using())
        : new From.Join(comma.span(), Kind.INNER, comma.left(), chain, null, List.of());
  }

  private Relation expansion(Relation left, From.Item item, From.@Nullable Join join) {
    Relation expanded = new Expansion(context, outer).bind(left, item, join);
    claim(item.alias());
    return expanded;
  }

  private void claim(@Nullable Name name) {
    if (name != null && !taken.add(name.text())) {
      throw new TextException(name.span(), "`" + name + "` comes twice in FROM; give one an alias");
    }
  }

  private Relation item(From.Item item) {
    context.countSource(item.span());
    Name name = item.source() instanceof From.Named named ? named.name() : null;
    Context.With with = name == null ? null : context.withs.get(name.lowerCase());
    Relation source;
    if (name == null) {
      source =
          new QueryBinder(context).bind(((From.Derived) item.source()).query(), outer).sorted();
    } else if (with != null) {
      source = QueryBinder.named(with);
    } else {
      source = declared(name);
    }
    Name alias = item.alias() != null ? item.alias() : name;
    claim(alias);
    source = renamed(source, item.columns(), alias);
    boolean isStream = Traits.grows(source.plan());
    From.Window window = item.window();
    if (window != null) {
      if (!isStream) {
        throw new TextException(
            window.span(),
            "a window needs a stream, and this is a relation; remove the window, or read ISTREAM(...) of the relation");
      }
      Relation stream = Windows.timed(source.with(Watch.removeAll(source.plan())), context.symbols);
      return stream.with(Windows.apply(window, stream, context));
    } else if (name != null && with == null) {
      source =
          source.with(
              new Watch(
                  isStream ? source.plan() : new Net(source.plan(), false), Extent.UNBOUNDED));
    }
    // Joined with the outer rows, a correlated source's rows no longer come at their own times.
    boolean isCorrelated = outer != null && !Traits.freeSymbols(source.plan()).isEmpty();
    return isStream && !isCorrelated ? Windows.timed(source, context.symbols) : source;
  }

  /** A stream, a relation, a table, a view or a query. */
  private Relation declared(Name name) {
    StreamDefinition stream = context.catalog.stream(name.text());
    if (stream != null) {
      List<Symbol> symbols =
          Stream.concat(stream.columns().stream(), Stream.of(StreamDefinition.POSITION))
              .map(
                  column -> context.symbols.create(column.name(), column.type(), column.nullable()))
              .toList();
      List<Symbol> columns = symbols.subList(0, symbols.size() - 1);
      return new Relation(
          Project.of(new Scan(stream, symbols), columns),
          columns.stream().map(symbol -> Field.of(symbol.name(), symbol)).toList());
    }
    Catalog.Entry entry = context.catalog.view(name.text());
    if (entry == null) {
      throw context.catalog.unknown(name, false, context.withs.keySet());
    }
    Relation view = new QueryBinder(context).definition(entry, name.span()).sorted();
    return view.with(
        Traits.isTimeless(view.plan()) ? Watch.removeAll(view.plan()) : Begin.of(view.plan()));
  }

  static Relation renamed(Relation relation, List<Name> columns, @Nullable Name alias) {
    List<Field> fields = new ArrayList<>(relation.fields());
    if (columns.size() > fields.size()) {
      throw new TextException(
          columns.get(fields.size()).span(),
          "there are more names than the " + fields.size() + " columns");
    }
    Types.checkUnique(columns);
    for (int i = 0; i < fields.size(); i++) {
      Field field =
          i < columns.size()
              ? Field.of(columns.get(i).text(), fields.get(i).symbol())
              : fields.get(i);
      fields.set(i, field.in(alias == null ? null : alias.text()));
    }
    return new Relation(relation.plan(), fields);
  }

  private Relation join(From.Join join, Relation first, Relation second) {
    Kind kind = join.kind();
    Relation left =
        kind == Kind.RIGHT || kind == Kind.FULL ? first.nullable(context.symbols) : first;
    Relation right =
        kind == Kind.LEFT || kind == Kind.FULL ? second.nullable(context.symbols) : second;
    List<Field> fields = Stream.concat(left.fields().stream(), right.fields().stream()).toList();
    ExpressionBinder binder =
        new ExpressionBinder(
            context, new Scope(fields, outer), ExpressionBinder.Clause.plain("ON"));
    Expression asOf = join.right() instanceof From.Item item ? item.asOf() : null;
    if (asOf != null) {
      checkLookup(kind, left.plan(), right.plan(), binder.value(asOf), asOf.span());
    }
    JoinBuilder builder =
        (one, other, condition) ->
            asOf == null
                ? Join.of(one, other, kind, condition)
                : new Join(one, other, kind, List.of(), condition, null, true);
    if (!join.using().isEmpty()) {
      return using(join, left, right, builder);
    } else if (join.on() == null || kind == Kind.INNER) {
      Plan pairs = builder.join(left.plan(), right.plan(), Expr.Constant.TRUE);
      return new Relation(join.on() == null ? pairs : binder.filter(pairs, join.on()), fields);
    }
    Expr condition = binder.condition(join.on());
    List<Plan> sides = new ArrayList<>(List.of(left.plan(), right.plan()));
    for (Step step : binder.steps) {
      int side = reads(step, sides.get(1)) ? 1 : 0;
      if (side == 1 && reads(step, sides.get(0))) {
        throw new TextException(
            step.span(), "in the ON of an outer join, a subquery can read one side only");
      }
      sides.set(side, step.attach(sides.get(side)));
      if (asOf != null && !Traits.grows(sides.get(0))) {
        throw new TextException(
            step.span(),
            "in the ON of a lookup, a subquery on the stream's row can read only tables");
      }
    }
    Relation joined = new Relation(builder.join(sides.get(0), sides.get(1), condition), fields);
    return joined.with(Project.of(joined.plan(), joined.symbols()));
  }

  private interface JoinBuilder {
    Plan join(Plan left, Plan right, Expr condition);
  }

  private static boolean reads(Step step, Plan side) {
    return step.operands().stream()
        .anyMatch(operand -> !Collections.disjoint(operand.symbols(), side.outputs()));
  }

  private static void checkLookup(Kind kind, Plan left, Plan right, Expr time, Span span) {
    if (kind == Kind.RIGHT || kind == Kind.FULL || !Traits.grows(left)) {
      throw new TextException(
          span,
          "FOR SYSTEM_TIME needs a stream with no window on the left of a JOIN or a LEFT JOIN");
    } else if (Traits.grows(right)) {
      throw new TextException(
          span,
          "FOR SYSTEM_TIME reads a relation; give this stream a window, such as [PARTITION BY key ROWS 1]");
    } else if (!Windows.isTime(left, time)) {
      throw new TextException(
          span,
          "a relation is read as it stands at the row's own time; name the stream's time column, or ELEMENT_TIME");
    }
  }

  /** Each column of USING comes once, and first. */
  private Relation using(From.Join join, Relation left, Relation right, JoinBuilder builder) {
    Types.checkUnique(join.using());
    Operators operators = new Operators(context);
    List<Field> fields = new ArrayList<>();
    List<Field> others = new ArrayList<>(left.fields());
    others.addAll(right.fields());
    List<Expr> equalities = new ArrayList<>();
    Map<Symbol, Expr> merged = new LinkedHashMap<>();
    for (Name name : join.using()) {
      List<Expr> pair = new ArrayList<>();
      for (Relation side : List.of(left, right)) {
        Scope scope = new Scope(side.fields(), null);
        Field field = scope.own(null, name);
        if (field == null) {
          throw scope.noColumn(name);
        }
        pair.add(field.symbol().ref());
        others.set(
            others.indexOf(field),
            new Field(field.source(), field.name(), field.symbol(), Field.Reach.BY_SOURCE));
      }
      List<Expr> values = ExpressionBinder.at(name.span(), () -> operators.unify("compare", pair));
      equalities.add(new Form(Form.Op.EQUAL, Type.BOOLEAN, values));
      Expr value =
          join.kind() == Kind.FULL
              ? new Form(Form.Op.COALESCE, values.get(0).type(), values)
              : values.get(join.kind() == Kind.RIGHT ? 1 : 0);
      fields.add(Field.of(name.text(), context.symbols.of(value, merged)));
    }
    fields.addAll(others);
    return new Relation(
        Project.extend(builder.join(left.plan(), right.plan(), Form.and(equalities)), merged),
        fields);
  }
}
