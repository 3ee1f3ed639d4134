package io.millrace.compiler.codegen;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Type;
import io.millrace.compiler.bytecode.ClassBuilder.Body;
import io.millrace.compiler.bytecode.Code;
import io.millrace.compiler.bytecode.Term;
import io.millrace.compiler.bytecode.Variable;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Match;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Symbols;
import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.pattern.Automaton;
import io.millrace.runtime.pattern.Matcher;
import io.millrace.runtime.pattern.Rules;
import io.millrace.runtime.pattern.Threads;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Generates one MATCH_RECOGNIZE. */
final class MatchCode {
  private final StageGenerator stage;
  private final Expressions expressions;
  private final Match match;
  private final Variable operator;
  private final RowCode key;
  private final RowCode row;
  private final RowCode history;
  private final RowCode thread;

  /** The first two words of a thread's header stand for its state and its attempt here. */
  private final RowCode identity;

  MatchCode(StageGenerator stage, Match match) {
    this.stage = stage;
    this.match = match;
    expressions = stage.expressions;
    operator = stage.declare(Matcher.class);
    List<Symbol> header =
        IntStream.range(0, Threads.HEADER)
            .mapToObj(i -> new Symbol(-1 - i, "header", Type.BIGINT, false))
            .toList();
    Stream<Symbol> link =
        match.links().stream().limit(1).map(first -> new Symbol(-1, "link", first.type(), true));
    key = RowCode.of(Stream.concat(match.partition().stream(), link).toList());
    row = RowCode.of(match.row());
    history = RowCode.of(List.copyOf(match.lags().keySet()));
    thread =
        RowCode.of(
            Symbols.concat(
                header, match.registers().stream().map(Match.Register::symbol).toList()));
    identity = RowCode.of(Symbols.concat(header.subList(0, 2), match.tested()));
  }

  void produce(Tuple.Consumer next) {
    stage.produce(match.input(), this::intake);
    Body emit =
        (code, parameters) -> {
          next.accept(code, result(code, parameters.get(0), parameters.get(1)));
          return null;
        };
    Rules rules = match.rules();
    Term states =
        expressions
            .atStart(new Expr.Constant(Type.array(Type.array(Type.INT)), match.states()))
            .cast(List.class);
    stage
        .make(
            operator,
            match,
            Map.of("advance", this::advance, "identify", this::identify, "emit", emit),
            Term.construct(
                Matcher.Shapes.class,
                key.shape(),
                row.shape(),
                history.shape(),
                thread.shape(),
                identity.shape(),
                Term.of(!match.tested().isEmpty()),
                Term.of(match.variables().stream().allMatch(MatchCode::isCertain))),
            Term.construct(Automaton.class, states),
            Term.construct(
                Rules.class,
                Term.of(rules.skip()),
                Term.of(rules.skipVariables()),
                Term.of(rules.limit()),
                Term.of(rules.skipsRows()),
                Term.of(rules.output()),
                Term.of(rules.numbers()),
                Term.of(rules.keepsPartitions())),
            expressions.atStart(match.span()))
        .as("pattern")
        .with(Role.KEY, key, meanings(key))
        .with(Role.ROW, match.givesRows() ? row : RowCode.of(List.of()))
        .with(Role.HISTORY, history)
        .with(Role.TOTALS, thread, meanings(thread));
    stage.windows.connectRelay(operator, match);
    blank(history, "blankHistory");
    blank(thread, "blankThread");
  }

  /** The columns that are made up here have negative numbers, which say what they are. */
  private static List<?> meanings(RowCode rows) {
    return rows.symbols().stream()
        .map(symbol -> symbol.id() < 0 ? symbol.name() + symbol.id() : symbol)
        .toList();
  }

  private static boolean isCertain(Match.Variable variable) {
    return variable.test().equals(Expr.Constant.TRUE)
        && variable.updates().values().stream().noneMatch(Expr::canFail);
  }

  private void blank(RowCode rows, String field) {
    Map<Symbol, Value> values = new HashMap<>();
    rows.symbols()
        .forEach(symbol ->
            values.put(
                symbol,
                symbol.nullable()
                    ? Value.nullOf(symbol.type())
                    : Value.notNull(symbol.type(), Term.of(0L))));
    rows.store(stage.owner.initializer, operator.field(field), Term.ZERO, Tuple.EMPTY.with(values));
  }

  private Tuple keyed(Tuple arriving, int link) {
    return match.links().isEmpty()
        ? arriving
        : arriving.plus(
            Map.of(
                key.symbols().get(match.partition().size()),
                arriving.get(match.links().get(link))));
  }

  private void intake(Code code, Tuple arriving) {
    Term partitions = operator.field("partitions");
    Term partition = key.intern(code, partitions, keyed(arriving, 0));
    code.run(operator.invoke("enter", partition));
    Tuple current =
        arriving.plus(kept(code, history.load(code, operator.field("histories"), partition)));
    Map<Symbol, Value> newer = new HashMap<>();
    match.lags().forEach((lag, source) -> newer.put(lag, current.get(source)));
    history.store(code, operator.field("histories"), partition, current.with(newer));
    row.store(code, operator.field("row"), Term.ZERO, current);
    Variable fits = code.declare(Term.of(0L));
    for (int i = 0; i < match.variables().size(); i++) {
      Term admits = expressions.emit(code, match.variables().get(i).admits(), current).isTrue();
      code.assign(fits, fits.bitOr(admits.choose(Term.of(1L << i), Term.of(0L))));
    }
    code.run(operator.invoke("add", partition, fits));
    for (int link = 1; link < match.links().size(); link++) {
      code.run(operator.invoke("addTo", key.find(code, partitions, keyed(arriving, link))));
    }
  }

  private static Map<Symbol, Value> kept(Code code, Map<Symbol, Value> values) {
    Map<Symbol, Value> kept = new HashMap<>();
    values.forEach((symbol, value) -> kept.put(symbol, value.kept(code)));
    return kept;
  }

  /**
   * The parameters are the variable, the row, the rows and slot of a thread, and those of the next.
   */
  private Term advance(Code code, List<Term> parameters) {
    Variable holds = code.declare(Term.FALSE);
    Tuple before =
        Tuple.EMPTY
            .with(row.load(code, parameters.get(1), Term.ZERO))
            .plus(thread.load(code, parameters.get(2), parameters.get(3)));
    for (int i = 0; i < match.variables().size(); i++) {
      Match.Variable variable = match.variables().get(i);
      code.ifThen(
          parameters.get(0).equalTo(Term.of(i)),
          () -> {
            Map<Symbol, Value> updated = new HashMap<>();
            variable
                .updates()
                .forEach((register, value) ->
                    updated.put(register, expressions.emit(code, value, before).kept(code)));
            Tuple after = before.plus(updated);
            code.assign(holds, expressions.emit(code, variable.test(), after).isTrue());
            code.ifThen(
                holds, () -> thread.store(code, parameters.get(4), parameters.get(5), after));
          });
    }
    return holds;
  }

  private @Nullable Term identify(Code code, List<Term> parameters) {
    Tuple values = Tuple.EMPTY.with(thread.load(code, parameters.get(0), parameters.get(1)));
    identity.storeCanonical(
        code,
        parameters.get(2),
        Term.ZERO,
        values.plus(
            Map.of(identity.symbols().get(1), Value.notNull(Type.BIGINT, parameters.get(3)))));
    return null;
  }

  private Tuple result(Code code, Term matches, Term slot) {
    Term emission = code.keep(operator.field("emission"));
    Map<Symbol, Value> whole = thread.load(code, matches, slot);
    Map<Symbol, Value> values = new HashMap<>(whole);
    if (match.givesRows()) {
      values.putAll(thread.load(code, emission.field("running"), emission.field("runningSlot")));
      values.putAll(row.load(code, emission.field("row"), Term.ZERO));
    } else {
      values.putAll(
          key.load(code, operator.field("partitions").field("keys"), emission.field("key")));
    }
    match
        .registers()
        .forEach(
            register -> values.put(register.last(), requireNonNull(whole.get(register.symbol()))));
    Match.Marks marks = match.marks();
    Map.of(
            marks.number(),
            "number",
            marks.serial(),
            "serial",
            marks.variable(),
            "variable",
            marks.isLast(),
            "isLast",
            marks.isExcluded(),
            "isExcluded")
        .forEach((symbol, field) ->
            values.put(symbol, Value.notNull(symbol.type(), emission.field(field))));
    return Tuple.EMPTY.with(values);
  }
}
