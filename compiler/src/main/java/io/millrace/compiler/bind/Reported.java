package io.millrace.compiler.bind;

import io.millrace.api.Type;
import io.millrace.compiler.function.Coercions;
import io.millrace.compiler.plan.Aggregate;
import io.millrace.compiler.plan.Distinct;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.RangeWindow;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Union;
import io.millrace.grammar.tree.From.Join.Kind;
import io.millrace.grammar.tree.TextException;
import io.millrace.grammar.tree.Window;
import io.millrace.runtime.operator.Emit;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The reporting windows of one FROM clause. Their rows carry the key of their window in hidden
 * columns, and whatever the SELECT does, it does for each key apart.
 */
@SuppressWarnings("ReferenceEquality")
final class Reported {
  static final String START = "window_start";
  static final String END = "window_end";

  final Emit emit;
  private final Context context;
  private final List<Reporting> windows = new ArrayList<>();
  private final List<Plan> empties = new ArrayList<>();
  private String zone;

  Reported(Context context, Emit emit) {
    this.context = context;
    this.emit = emit;
    zone = context.coercions.zone();
  }

  boolean isEmpty() {
    return windows.isEmpty();
  }

  Reporting.Windowing windowing() {
    return windows.get(0).windowing();
  }

  boolean includesEmpty() {
    return !empties.isEmpty();
  }

  /** Whether this is a window's rows as they are, so that each window has some. */
  boolean isWindow(Plan plan) {
    return windows.size() == 1
        && (plan instanceof RangeWindow instant ? instant.input() : plan) == windows.get(0);
  }

  Relation bind(Window window, Relation stream, Plan keyed, List<Symbol> partition) {
    Reporting.Windowing windowing =
        window instanceof Window.Hop hop
            ? hop(hop)
            : new Reporting.Session(
                Amounts.size(((Window.Session) window).gap(), context.coercions));
    if (!isEmpty()
        && !(windowing.equals(windowing())
            && windowing instanceof Reporting.Hop
            && partition.isEmpty()
            && windows.get(0).partition().isEmpty())) {
      throw new TextException(
          window.span(),
          "streams are joined under the same TUMBLE or HOP, with no PARTITION BY; otherwise use JOIN ... WITHIN");
    }
    Symbol start = context.symbols.create(START, Type.TIMESTAMP, false);
    Symbol end = context.symbols.create(END, Type.TIMESTAMP, false);
    Reporting reporting = new Reporting(keyed, windowing, partition, start, end, emit);
    windows.add(reporting);
    if (window instanceof Window.Hop hop && hop.includesEmpty()) {
      empties.add(
          new Reporting(
              keyed,
              new Reporting.Every((Reporting.Hop) windowing),
              partition,
              start,
              end,
              Emit.FINAL));
    }
    return new Relation(reporting.relation(), withKey(stream.fields(), reporting.key()));
  }

  /** The bounds go by their names alone, or by those of any source. */
  private List<Field> withKey(List<Field> fields, List<Symbol> key) {
    List<Field> all =
        new ArrayList<>(
            fields.stream().filter(field -> field.reach() != Field.Reach.WINDOW).toList());
    Expr date = new Coercions(zone).cast(key.get(0).ref(), Type.DATE);
    for (int i = 0; i < key.size(); i++) {
      all.add(
          new Field(
              null, i == 0 ? START : i == 1 ? END : "", key.get(i), Field.Reach.WINDOW, null));
    }
    all.add(new Field(null, "window_date", key.get(0), Field.Reach.WINDOW, date));
    return all;
  }

  /** The start, the end and the partition of each row's window; none if the rows have no window. */
  static List<Symbol> key(Relation relation) {
    return relation.fields().stream()
        .filter(field -> field.reach() == Field.Reach.WINDOW && field.derived() == null)
        .map(Field::symbol)
        .toList();
  }

  private Reporting.Hop hop(Window.Hop hop) {
    Coercions coercions = context.coercions;
    Reporting.Length size = Amounts.length(hop.size(), coercions);
    Reporting.Length every = Amounts.length(hop.every(), coercions);
    if (size.unit() == ChronoUnit.MONTHS && every.unit() != ChronoUnit.MONTHS) {
      throw new TextException(
          hop.every().span(), "a window of months or years starts EVERY so many MONTHS or YEARS");
    }
    zone = hop.zone() == null ? coercions.zone() : Literals.zone(hop.zone());
    Expr offset =
        hop.offset() == null
            ? new Expr.Constant(Type.INTERVAL, 0L)
            : Amounts.duration(hop.offset(), -Long.MAX_VALUE, coercions);
    return new Reporting.Hop(size, every, offset, zone);
  }

  /** One row for each window that the SELECT is run for, in these columns. */
  Plan each(List<Symbol> key) {
    List<Plan> branches = new ArrayList<>();
    for (Plan source : Stream.concat(windows.stream(), empties.stream()).toList()) {
      Reporting window = (Reporting) source;
      Map<Symbol, Expr> renamed = new LinkedHashMap<>();
      IntStream.range(0, key.size())
          .forEach(i -> renamed.put(key.get(i), window.key().get(i).ref()));
      branches.add(new Project(new Aggregate(window.relation(), window.key(), List.of()), renamed));
    }
    return branches.size() == 1 ? branches.get(0) : new Distinct(new Union(branches));
  }

  /** A relation whose rows an outer join keeps is there once in each window. */
  Relation repeated(Relation relation) {
    List<Symbol> key =
        windows.get(0).key().stream()
            .map(symbol -> context.symbols.create(symbol.name(), symbol.ref()))
            .toList();
    return new Relation(
        Join.of(each(key), relation.plan(), Kind.INNER, Expr.Constant.TRUE),
        withKey(relation.fields(), key));
  }

  /** That two rows are of one window. */
  static Expr sameWindow(List<Symbol> left, List<Symbol> right) {
    return Form.and(
        IntStream.range(1, left.size())
            .mapToObj(i -> Form.test(Form.Op.SAME, left.get(i).ref(), right.get(i).ref()))
            .toList());
  }

  /** Gives the pairs of two windowed sides one key. */
  Relation merged(Relation pairs, Kind kind, List<Symbol> left, List<Symbol> right) {
    Map<Symbol, Expr> added = new LinkedHashMap<>();
    List<Symbol> key = new ArrayList<>(kind == Kind.RIGHT ? right : left);
    for (int i = 0; kind == Kind.FULL && i < key.size(); i++) {
      Type type = left.get(i).type();
      // The last choice is never taken, and tells that a bound is never NULL.
      Expr last = i < 2 ? new Expr.Constant(type, 0L) : Expr.Constant.nullOf(type);
      Expr either =
          new Form(Form.Op.COALESCE, type, List.of(left.get(i).ref(), right.get(i).ref(), last));
      key.set(i, context.symbols.create(left.get(i).name(), either));
      added.put(key.get(i), either);
    }
    return new Relation(Project.extend(pairs.plan(), added), withKey(pairs.fields(), key));
  }
}
