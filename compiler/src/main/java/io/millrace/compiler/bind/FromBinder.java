package io.millrace.compiler.bind;

import io.millrace.compiler.plan.Begin;
import io.millrace.compiler.plan.Extent;
import io.millrace.compiler.plan.Net;
import io.millrace.compiler.plan.OuterRow;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Scan;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Symbols;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Watch;
import io.millrace.grammar.tree.From;
import io.millrace.grammar.tree.From.Join.Kind;
import io.millrace.grammar.tree.Name;
import io.millrace.grammar.tree.Span;
import io.millrace.grammar.tree.TextException;
import io.millrace.grammar.tree.Window;
import io.millrace.runtime.operator.Emit;
import io.millrace.runtime.program.StreamDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds a FROM clause. */
final class FromBinder {
  private final Context context;
  private final @Nullable Scope outer;
  private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  final Reported reported;

  FromBinder(Context context, @Nullable Scope outer, Emit emit) {
    this.context = context.within(Context.Setting.NONE);
    reported = new Reported(context, emit);
    this.outer = outer;
  }

  Relation bind(From from) {
    if (from instanceof From.Join comma && isLateral(comma)) {
      return bind(prepend(comma, comma.right()));
    } else if (from instanceof From.Join join) {
      Relation left = bind(join.left());
      return join.right() instanceof From.Item item && item.source() instanceof From.Expanded
          ? expansion(left, item, join)
          : new JoinBinder(context, outer, reported, join)
              .bind(left, join.right() instanceof From.Item item ? item(item) : bind(join.right()));
    }
    From.Item item = (From.Item) from;
    if (item.asOf() != null) {
      throw new TextException(
          item.asOf().span(), "FOR SYSTEM_TIME belongs to the right side of a JOIN with a stream");
    } else if (item.source() instanceof From.Expanded) {
      if (outer == null) {
        throw new TextException(
            item.span(),
            "this expands each row of a source; name that first, as in FROM s, UNNEST(s.items),"
                + " or filter a stream with (SELECT * FROM s WHERE ...)");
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
            join.within(),
            join.on(),
            join.using())
        : new From.Join(comma.span(), Kind.INNER, comma.left(), chain, null, null, List.of());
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
    Name name = nameOf(item.source());
    Name alias = item.alias() != null ? item.alias() : name;
    Relation source = renamed(source(item.source(), item.span()), item.columns(), alias);
    claim(alias);
    context.countTerms(source.fields().size(), item.span());
    boolean isStream = Traits.grows(source.plan());
    Window window = item.window();
    if (window != null) {
      if (!isStream) {
        throw new TextException(
            window.span(),
            "a window needs a stream, and this is a relation; remove the window, or read ISTREAM(...) of the relation");
      }
      Relation stream = Windows.timed(source.with(Watch.removeAll(source.plan())), context.symbols);
      return new Windows(context, stream)
          .bind(window, reported, other -> new FromBinder(context, null, Emit.FINAL).item(other));
    } else if (item.source() instanceof From.Shifted
        || (name != null && !context.withs.containsKey(name.lowerCase()))) {
      source =
          source.with(
              new Watch(
                  isStream ? source.plan() : new Net(source.plan(), false), Extent.UNBOUNDED));
    }
    // Joined with the outer rows, a correlated source's rows no longer come at their own times.
    boolean isCorrelated = outer != null && !Traits.freeSymbols(source.plan()).isEmpty();
    return isStream && !isCorrelated ? Windows.timed(source, context.symbols) : source;
  }

  private static @Nullable Name nameOf(From.Source source) {
    return source instanceof From.Shifted shifted
        ? nameOf(shifted.source())
        : source instanceof From.Named named ? named.name() : null;
  }

  private Relation source(From.Source source, Span span) {
    context.budget().countSource(span);
    return switch (source) {
      case From.Derived derived -> new QueryBinder(context).bind(derived.query(), outer).sorted();
      case From.Shifted shifted -> {
        Supplier<Relation> rows =
            () -> new FromBinder(context, null, Emit.FINAL).source(shifted.source(), span);
        yield scan(
            context.catalog.derivations.shifted(shifted, span, context, rows), context.symbols);
      }
      case From.Matched matched -> {
        Name name = matched.name() != null ? matched.name() : nameOf(matched.source());
        yield new PatternBinder(
                context, matched.clause(), renamed(source(matched.source(), span), List.of(), name))
            .bind();
      }
      case From.Named named -> {
        Context.With with = context.withs.get(named.name().lowerCase());
        if (with == null) {
          yield declared(named.name());
        }
        context.noteUse(with);
        yield QueryBinder.named(with);
      }
      default ->
          throw new TextException(span, "name a stream here, or write a query in parentheses");
    };
  }

  /** A stream, a relation, a table, a view or a query. */
  private Relation declared(Name name) {
    StreamDefinition stream = context.catalog.stream(name.text());
    if (stream != null) {
      return scan(stream, context.symbols);
    }
    Catalog.Entry entry = context.catalog.view(name.text());
    if (entry == null) {
      throw context.catalog.unknown(name, false, context.withs.keySet());
    }
    Relation view = new QueryBinder(context).definition(entry, name.span(), Emit.FINAL).sorted();
    return view.with(
        Traits.isTimeless(view.plan()) ? Watch.removeAll(view.plan()) : Begin.of(view.plan()));
  }

  static Relation scan(StreamDefinition stream, Symbols symbols) {
    List<Symbol> all = symbols(stream.fields(), symbols);
    List<Symbol> shown =
        all.subList(0, stream.fields().size() - (stream.timeExpression() == null ? 0 : 1));
    return new Relation(
        Project.of(new Scan(stream, all), shown),
        shown.stream().map(symbol -> Field.of(symbol.name(), symbol)).toList());
  }

  /** The outputs of a scan. */
  static List<Symbol> symbols(List<StreamDefinition.ColumnDefinition> fields, Symbols symbols) {
    return Stream.concat(
            fields.stream().map(StreamDefinition.ColumnDefinition::column),
            Stream.of(StreamDefinition.POSITION))
        .map(column -> symbols.create(column.name(), column.type(), column.nullable()))
        .toList();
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
}
