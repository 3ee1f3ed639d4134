package io.millrace.compiler.bind;

import static java.util.stream.Collectors.toMap;

import io.millrace.api.Type;
import io.millrace.compiler.function.Coercions;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Match;
import io.millrace.compiler.plan.Symbol;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the threads of one pattern remember, and how a row of each variable changes it. */
final class Registers {
  static final long ALL = -1;

  /**
   * What one register holds.
   *
   * @param variables a bit for each variable whose rows count
   */
  record Key(String kind, long variables, Expr value, int offset) {}

  private record Entry(Match.Register register, Expr update) {}

  private final Context context;
  private final Coercions coercions;
  private final Map<Key, Entry> entries = new LinkedHashMap<>();

  Registers(Context context) {
    this.context = context;
    coercions = context.coercions;
  }

  private Expr register(Key key, Type type, boolean nullable, UnaryOperator<Expr> update) {
    Entry entry = entries.get(key);
    if (entry == null) {
      String name =
          "%s(%s%s)"
              .formatted(key.kind, key.value.shortText(), key.offset == 0 ? "" : ", " + key.offset);
      Symbol symbol = context.symbols.create(name, type, nullable);
      entry =
          new Entry(
              new Match.Register(symbol, context.symbols.create(name, type, nullable)),
              update.apply(symbol.ref()));
      entries.put(key, entry);
    }
    return entry.register.symbol().ref();
  }

  Expr last(long variables, Expr value, int offset) {
    Expr newer = offset == 0 ? value : last(variables, value, offset - 1);
    return register(new Key("last", variables, value, offset), value.type(), true, old -> newer);
  }

  /** The count stops once it has done its work, so that it keeps no threads apart. */
  Expr first(long variables, Expr value, int offset) {
    Expr seen =
        register(
            new Key("seen", variables, Expr.Constant.TRUE, offset),
            Type.BIGINT,
            false,
            old ->
                new Form(
                    Form.Op.LEAST,
                    Type.BIGINT,
                    List.of(plus(old, Expr.Constant.of(1)), Expr.Constant.of(offset + 1L))));
    Expr isDue = Form.test(Form.Op.EQUAL, seen, Expr.Constant.of(offset));
    return register(
        new Key("first", variables, value, offset),
        value.type(),
        true,
        old -> Form.cases(isDue, value, old));
  }

  /** Null for an aggregate that takes more than a register or two. */
  @Nullable Expr aggregate(String name, long variables, AggregateBinder.Bound bound) {
    if (bound.distinct() || !Set.of("count", "sum", "avg", "min", "max").contains(name)) {
      return null;
    } else if (name.equals("count")) {
      return count(variables, bound.filter());
    }
    Expr argument = bound.resolved().arguments().get(0);
    Expr value =
        bound.filter().equals(Expr.Constant.TRUE)
            ? argument
            : Form.cases(bound.filter(), argument, Expr.Constant.nullOf(argument.type()));
    Type type = bound.resolved().type();
    if (name.equals("min") || name.equals("max")) {
      Form.Op op = name.equals("min") ? Form.Op.LEAST : Form.Op.GREATEST;
      return register(
          new Key(name, variables, value, 0),
          type,
          true,
          old -> new Form(op, type, List.of(old, value)));
    }
    // A mean must not fail because its total is too great for a BIGINT.
    boolean isWide = name.equals("avg") && value.type().equals(Type.BIGINT);
    Expr sum = sum(variables, isWide ? coercions.convert(value, type) : value);
    if (name.equals("sum")) {
      return sum;
    }
    Expr total = coercions.convert(sum, type);
    return coercions.convert(
        Operators.call("/", coercions, total, count(variables, Form.not(Form.isNull(value)))),
        type);
  }

  private Expr count(long variables, Expr filter) {
    return register(
        new Key("count", variables, filter, 0),
        Type.BIGINT,
        false,
        old -> Form.cases(filter, plus(old, Expr.Constant.of(1)), old));
  }

  private Expr sum(long variables, Expr value) {
    Type type = AggregateBinder.builtIn("sum", coercions, value).resolved().type();
    return register(
        new Key("sum", variables, value, 0),
        type,
        true,
        old ->
            context.let(
                coercions.convert(value, type),
                once -> new Form(Form.Op.COALESCE, type, List.of(plus(old, once), once, old))));
  }

  private Expr plus(Expr total, Expr more) {
    return coercions.convert(Operators.call("+", coercions, total, more), total.type());
  }

  List<Match.Register> all() {
    return entries.values().stream().map(Entry::register).toList();
  }

  Map<Symbol, Expr> updates(int variable) {
    Map<Symbol, Expr> updates = new LinkedHashMap<>();
    entries.forEach((key, entry) -> {
      if ((key.variables >>> variable & 1) != 0) {
        updates.put(entry.register.symbol(), entry.update);
      }
    });
    return updates;
  }

  /** A value of the match so far as one of the whole match. */
  Expr whole(Expr running) {
    return running.substitute(
        all().stream().collect(toMap(Match.Register::symbol, register -> register.last().ref())));
  }

  /** What a register holds; null if the expression is no register. */
  @Nullable Key keyOf(Expr expr) {
    return entries.entrySet().stream()
        .filter(entry -> entry.getValue().register.symbol().ref().equals(expr))
        .map(Map.Entry::getKey)
        .findAny()
        .orElse(null);
  }
}
