package io.millrace.compiler.codegen;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Type;
import io.millrace.compiler.bytecode.ClassBuilder.Body;
import io.millrace.compiler.bytecode.Code;
import io.millrace.compiler.bytecode.Term;
import io.millrace.compiler.bytecode.Variable;
import io.millrace.compiler.codegen.RowCode.Place;
import io.millrace.compiler.plan.AggregateCall;
import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Routine;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Traits;
import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.function.Sized;
import io.millrace.runtime.row.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays out one aggregation's accumulators in a row, and generates what is done with them. */
final class AccumulatorCode {
  private record Offsets(int word, int ref) {}

  final DistinctCode distinct;

  private final StageGenerator stage;
  private final Calls calls;
  private final Aggregation plan;
  private final Term operator;
  private final boolean isRunning;
  private final boolean rowsLeave;
  private final Map<State, Offsets> states = new LinkedHashMap<>();
  private Shape shape = Shape.EMPTY;

  AccumulatorCode(StageGenerator stage, Aggregation plan, Term operator) {
    this.operator = operator;
    this.stage = stage;
    this.plan = plan;
    calls = stage.expressions.calls;
    isRunning = plan.keepsRunningTotals();
    rowsLeave = isRunning && !Traits.grows(plan.input());
    for (AggregateCall call : plan.calls()) {
      State state = State.of(call, rowsLeave);
      place(state);
      if (needsCount(call) && !isQueueSize(state.count())) {
        place(state.count());
      }
    }
    distinct = new DistinctCode(stage, plan);
  }

  private static boolean needsCount(AggregateCall call) {
    return mayBeEmpty(call)
        || call.way().result().parameters().stream().anyMatch(p -> p.mode() == Routine.Mode.COUNT);
  }

  /** A queue has an entry for each row, so its entries need not count themselves. */
  private boolean isQueueSize(State count) {
    return plan.algorithm() instanceof Aggregation.Queues
        && count.required().isEmpty()
        && count.filter() == null;
  }

  private static boolean mayBeEmpty(AggregateCall call) {
    return !call.way().takesEmpty() && call.output().nullable();
  }

  private void place(State state) {
    if (states.putIfAbsent(state, new Offsets(shape.words(), shape.refs())) == null) {
      shape = new Shape(shape.words() + state.words(), shape.refs() + state.refs());
    }
  }

  Shape shape() {
    return shape;
  }

  /** Adds a row, or removes it. */
  void change(Code code, Term rows, Term slot, Tuple row) {
    Map<DistinctCode.Values, Term> isNews = distinct.count(code, row);
    Place at = Place.of(code, shape, rows, slot);
    for (State state : states.keySet()) {
      Term takes =
          isNews.getOrDefault(
              new DistinctCode.Values(state.distinctOn(), state.filter()),
              passes(state.filter(), row));
      for (Symbol argument : state.required()) {
        takes = takes.and(row.get(argument).isNull().not());
      }
      code.ifThen(takes, () -> change(code, state, at, row));
    }
  }

  static Term passes(@Nullable Symbol filter, Tuple row) {
    return filter == null ? Term.TRUE : row.get(filter).isTrue();
  }

  private void change(Code code, State state, Place at, Tuple row) {
    List<Value> values = state.arguments().stream().map(row::get).toList();
    List<Term> receiver = state.isPacked() ? packed(state, at) : List.of(object(code, state, at));
    boolean charges =
        isRunning && !state.isPacked() && Sized.class.isAssignableFrom(state.heldType());
    Term before = charges ? code.keep(receiver.get(0).invoke("estimatedBytes")) : Term.ZERO;
    if (state.replays()) {
      int last = values.size() - 1;
      Term arguments =
          code.keep(Forms.construct(code, Type.array(Type.INT), values.subList(0, last)).carrier());
      Function<String, Runnable> call =
          name -> () -> code.run(receiver.get(0).invoke(name, arguments, values.get(last).boxed()));
      code.ifThenElse(row.enters(), call.apply("add"), call.apply("remove"));
    } else {
      List<Term> arguments =
          concat(receiver, calls.marshal(code, state.add(), values, Type.INT, Term.ZERO));
      code.ifThenElse(
          rowsLeave ? row.enters() : Term.TRUE,
          () -> code.run(Term.call(state.add().method(), arguments)),
          () -> code.run(Term.call(requireNonNull(state.remove()), arguments)));
    }
    if (charges) {
      charge(code, receiver.get(0).invoke("estimatedBytes").minus(before));
    }
  }

  private void charge(Code code, Term bytes) {
    code.run(operator.field("memory").invoke("charge", bytes));
  }

  private static List<Term> concat(List<Term> first, List<Term> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private Offsets offsets(State state) {
    return requireNonNull(states.get(state));
  }

  private List<Term> packed(State state, Place at) {
    return concat(
        state.words() > 0 ? List.of(at.words(), at.word(offsets(state).word())) : List.of(),
        state.refs() > 0 ? List.of(at.refs(), at.ref(offsets(state).ref())) : List.of());
  }

  /** An object is made when it is first needed. */
  private Term object(Code code, State state, Place at) {
    Term index = at.ref(offsets(state).ref());
    Variable object = code.declare(state.heldType(), at.refs().at(index));
    code.ifThen(
        object.isNull(),
        () -> {
          code.assign(object, Term.construct(state.heldType()));
          code.run(at.refs().setAt(index, object));
          if (isRunning && Sized.class.isAssignableFrom(state.heldType())) {
            charge(code, object.invoke("estimatedBytes"));
          }
        });
    return object;
  }

  /** The code takes the exit if a result fails. */
  Map<Symbol, Value> results(
      Code code, Term rows, Term slot, Supplier<Term> queueSize, Code.Exit failed) {
    Place at = Place.of(code, shape, rows, slot);
    Map<Symbol, Value> results = new HashMap<>();
    for (AggregateCall call : plan.calls()) {
      Supplier<Value> result = () -> result(code, call, at, queueSize);
      results.put(
          call.output(),
          call.canFail()
              ? stage.expressions.guard(code, call.toString(), Tuple.EMPTY, failed, result)
              : result.get());
    }
    return results;
  }

  private Value result(Code code, AggregateCall call, Place at, Supplier<Term> queueSize) {
    State state = State.of(call, rowsLeave);
    Routine routine = call.way().result();
    Term count =
        needsCount(call)
            ? code.keep(
                isQueueSize(state.count())
                    ? queueSize.get()
                    : at.words().at(at.word(offsets(state.count()).word())))
            : Term.ZERO;
    Type first = call.arguments().isEmpty() ? Type.INT : call.arguments().get(0).type();
    return calls.resultUnless(
        code,
        mayBeEmpty(call) ? count.equalTo(Term.of(0L)) : Term.FALSE,
        routine,
        () -> {
          List<Term> receiver =
              state.isPacked() ? packed(state, at) : List.of(object(code, state, at));
          return Term.call(
              routine.method(),
              concat(
                  state.replays() ? List.of(replay(code, state, receiver.get(0))) : receiver,
                  calls.marshal(code, routine, List.of(), first, count)));
        });
  }

  private Term replay(Code code, State state, Term kept) {
    Term accumulator = code.declare(Term.construct(state.type()));
    Term rows = code.declare(kept.invoke("array").invoke("iterator"));
    code.loop(done -> {
      code.leaveIf(rows.invoke("hasNext").not(), done);
      Term row = code.declare(List.class, rows.invoke("next"));
      List<Value> values = new ArrayList<>();
      for (Symbol argument : state.arguments().subList(0, state.arguments().size() - 1)) {
        values.add(
            Value.ofBoxed(
                argument.type(), code.keep(row.invoke("get", Term.of(values.size()))), true));
      }
      code.run(
          Term.call(
              state.add().method(),
              concat(
                  List.of(accumulator),
                  calls.marshal(code, state.add(), values, Type.INT, Term.ZERO))));
    });
    return accumulator;
  }

  /** The methods of {@link io.millrace.runtime.state.Partials}. */
  Map<String, Body> partials() {
    Body reset =
        (code, parameters) -> {
          Place at = Place.of(code, shape, parameters.get(0), parameters.get(1));
          IntStream.range(0, shape.words())
              .forEach(i -> code.run(at.words().setAt(at.word(i), Term.of(0L))));
          IntStream.range(0, shape.refs())
              .forEach(i -> code.run(at.refs().setAt(at.ref(i), Term.NULL)));
          return null;
        };
    return Map.of("reset", reset, "assign", combiner(true), "merge", combiner(false));
  }

  private Body combiner(boolean assigns) {
    return (code, parameters) -> {
      Place into = Place.of(code, shape, parameters.get(0), parameters.get(1));
      Place from = Place.of(code, shape, parameters.get(2), parameters.get(3));
      for (State state : states.keySet()) {
        if (assigns) {
          copy(code, state, into, from);
        }
        if (!state.isPacked()) {
          Term later = code.declare(state.type(), from.refs().at(from.ref(offsets(state).ref())));
          code.ifThen(
              later.isNull().not(),
              () ->
                  code.run(
                      Term.call(
                          requireNonNull(state.merge()),
                          List.of(object(code, state, into), later))));
        } else if (!assigns) {
          code.run(
              Term.call(
                  requireNonNull(state.merge()), concat(packed(state, into), packed(state, from))));
        }
      }
      return null;
    };
  }

  /** An object can change, so its copy is a new one into which it is merged. */
  private void copy(Code code, State state, Place into, Place from) {
    Offsets first = offsets(state);
    for (int i = first.word(); i < first.word() + state.words(); i++) {
      code.run(into.words().setAt(into.word(i), from.words().at(from.word(i))));
    }
    for (int i = first.ref(); i < first.ref() + state.refs(); i++) {
      code.run(
          into.refs()
              .setAt(into.ref(i), state.isPacked() ? from.refs().at(from.ref(i)) : Term.NULL));
    }
  }

  Stored describe(Stored stored) {
    stored.rows.put(Role.TOTALS, new ArrayList<>());
    states.forEach((state, at) -> stored.withAccumulator(state, at.word(), at.ref()));
    return stored;
  }
}
