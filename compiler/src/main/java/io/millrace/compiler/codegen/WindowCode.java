package io.millrace.compiler.codegen;

import static io.millrace.compiler.codegen.StageGenerator.emitter;

import io.millrace.compiler.bytecode.ClassBuilder;
import io.millrace.compiler.bytecode.Code;
import io.millrace.compiler.bytecode.Term;
import io.millrace.compiler.bytecode.Variable;
import io.millrace.compiler.plan.Extent;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.IntervalWindow;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.RangeWindow;
import io.millrace.compiler.plan.Relay;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.RowsWindow;
import io.millrace.compiler.plan.Shortlist;
import io.millrace.compiler.plan.Tap;
import io.millrace.compiler.plan.Throttle;
import io.millrace.compiler.plan.ValueWindow;
import io.millrace.compiler.plan.Watch;
import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.operator.Failures.Origin;
import io.millrace.runtime.operator.Lifetime;
import io.millrace.runtime.operator.RangeWatch;
import io.millrace.runtime.value.Ticks;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Generates windows, and what keeps time with them. */
final class WindowCode {
  private final StageGenerator stage;
  private final IdentityHashMap<Plan, Term> relays = new IdentityHashMap<>();

  WindowCode(StageGenerator stage) {
    this.stage = stage;
  }

  void range(RangeWindow window, Tuple.Consumer next) {
    Variable operator = stage.declare(io.millrace.runtime.operator.RangeWindow.class);
    RowCode rows = RowCode.of(window.outputs());
    stage.produce(window.input(), admitted(operator, window.extent(), enqueue(operator, rows)));
    Origin origin = repeatsRows(window) ? Origin.REPEATED : Origin.DERIVED;
    stage
        .make(
            operator,
            window,
            Map.of("emit", emitter(rows, false, origin, next)),
            lifetime(window.extent()),
            rows.shape())
        .as("time window")
        .with(Role.ROW, rows);
    connectRelay(operator, window);
  }

  /** Whether it passes each row of a reporting window straight on. */
  private static boolean repeatsRows(RangeWindow window) {
    Plan input = window.input();
    while (input instanceof Filter || input instanceof Project) {
      input = input.inputs().get(0);
    }
    return window.extent().equals(Extent.REPORTED) && input instanceof Reporting;
  }

  private static Tuple.Consumer enqueue(Term operator, RowCode rows) {
    return (code, row) -> {
      rows.store(
          code, operator.field("queue").field("rows"), code.keep(operator.invoke("add")), row);
      code.run(operator.invoke("added"));
    };
  }

  void rows(RowsWindow window, Tuple.Consumer next) {
    Variable operator = stage.declare(io.millrace.runtime.operator.RowsWindow.class);
    RowCode rows = RowCode.of(window.outputs());
    RowCode key = RowCode.of(window.partition());
    Tuple.Consumer add =
        (code, row) -> {
          Term slot =
              code.keep(
                  operator.invoke("add", key.intern(code, operator.field("partitions"), row)));
          rows.store(code, operator.field("rows"), slot, row);
          code.run(operator.invoke("added", slot));
        };
    stage.produce(window.input(), admitted(operator, window.extent(), add));
    Origin origin = window.rowSlide().equals(RowsWindow.EACH_ROW) ? Origin.DERIVED : Origin.STORED;
    stage
        .make(
            operator,
            window,
            Map.of("emit", emitter(rows, false, origin, next)),
            lifetime(window.extent()),
            key.shape(),
            rows.shape(),
            stage.expressions.atStart(window.rows()),
            stage.expressions.atStart(window.rowSlide()))
        .as("row window")
        .with(Role.KEY, key)
        .with(Role.ROW, rows);
    connectRelay(operator, window);
  }

  void interval(IntervalWindow window, Tuple.Consumer next) {
    Variable operator = stage.declare(io.millrace.runtime.operator.IntervalWindow.class);
    RowCode rows = RowCode.of(window.outputs());
    stage.produce(
        window.input(),
        (code, row) -> {
          Value end = row.get(window.end());
          Term slot = stored(code, operator, rows, row);
          code.run(
              operator.invoke(
                  "added", slot, end.isNull().choose(Term.of(Ticks.NEVER), end.carrier())));
        });
    stage
        .make(
            operator,
            window,
            Map.of("emit", emitter(rows, false, Origin.DERIVED, next)),
            rows.shape())
        .as("interval window")
        .with(Role.ROW, rows);
    connectRelay(operator, window);
  }

  /** Returns the slot at which the operator has taken the row. */
  static Term stored(Code code, Term operator, RowCode rows, Tuple row) {
    Term slot = code.keep(operator.invoke("add"));
    rows.store(code, operator.field("rows"), slot, row);
    return slot;
  }

  void byValue(ValueWindow window, Tuple.Consumer next) {
    Variable operator = stage.declare(io.millrace.runtime.operator.ValueWindow.class);
    RowCode rows = RowCode.of(window.outputs());
    RowCode key = RowCode.of(window.partition());
    stage.produce(
        window.input(),
        (code, row) -> {
          Term partition = key.intern(code, operator.field("partitions"), row);
          Term slot = stored(code, operator, rows, row);
          code.run(
              window.measure() instanceof ValueWindow.Above above
                  ? operator.invoke(
                      "addedWithValue",
                      partition,
                      slot,
                      row.get(above.value()).key(),
                      row.get(above.floor()).key())
                  : operator.invoke(
                      "addedWithInstant",
                      partition,
                      slot,
                      stage
                          .expressions
                          .emit(code, ((ValueWindow.Instants) window.measure()).count(), row)
                          .carrier()));
        });
    stage
        .make(
            operator,
            window,
            Map.of("emit", emitter(rows, false, Origin.DERIVED, next)),
            key.shape(),
            rows.shape())
        .as("value window")
        .with(Role.KEY, key)
        .with(Role.ROW, rows);
  }

  void throttle(Throttle throttle, Tuple.Consumer next) {
    Variable operator = stage.declare(io.millrace.runtime.operator.Throttle.class);
    RowCode key = RowCode.of(throttle.partition());
    stage.produce(
        throttle.input(),
        (code, row) ->
            code.ifThen(
                operator.invoke("admits", key.intern(code, operator.field("keys"), row)),
                () -> next.accept(code, row)));
    stage
        .make(
            operator, throttle, Map.of(), key.shape(), stage.expressions.atStart(throttle.range()))
        .as("throttle")
        .with(Role.KEY, key);
  }

  void watch(Watch watch, StageGenerator.Watcher above, Tuple.Consumer next) {
    Term watcher = above.operator();
    boolean firstOnly = above.firstOnly();
    if (!watch.isTimed() || (firstOnly && !watch.extent().slides())) {
      stage.produce(watch.input(), before((code, row) -> code.run(watcher.invoke("stir")), next));
      return;
    }
    Variable operator = stage.declare(RangeWatch.class);
    stage.produce(
        watch.input(),
        before(
            admitted(operator, watch.extent(), (code, row) -> code.run(operator.invoke("arrive"))),
            next));
    ClassBuilder.Body stir =
        emitter(
            RowCode.of(List.of()),
            true,
            Origin.STORED,
            (code, row) -> code.run(watcher.invoke("stir")));
    stage
        .make(operator, watch, Map.of("emit", stir), lifetime(watch.extent()), Term.of(firstOnly))
        .as("window clock")
        .of(firstOnly)
        .with(Role.ROW, RowCode.of(List.of()));
    connectRelay(operator, watch);
  }

  static Tuple.Consumer before(Tuple.Consumer first, Tuple.Consumer second) {
    return (code, row) -> {
      first.accept(code, row);
      second.accept(code, row);
    };
  }

  void relay(Relay relay, Tuple.Consumer next) {
    Variable operator = stage.declare(io.millrace.runtime.operator.Relay.class);
    RowCode rows = RowCode.of(relay.outputs());
    int before = stage.operators.size();
    stage.produce(relay.input(), enqueue(operator, rows));
    Term below = Term.of(stage.operators.size() - before);
    stage.make(
        operator,
        relay,
        Map.of("emit", emitter(rows, true, Origin.STORED, next)),
        rows.shape(),
        below);
    relays.put(relay, operator);
  }

  /** Tells a window of the relay that feeds it, if one does. */
  void connectRelay(Term operator, Plan window) {
    window.inputs().forEach(input -> connect(operator, input));
  }

  private void connect(Term operator, Plan input) {
    Plan feed = input;
    while (feed instanceof Project
        || feed instanceof Filter
        || feed instanceof Watch
        || feed instanceof Shortlist
        || feed instanceof Tap) {
      feed = feed.inputs().get(0);
    }
    Term relay = relays.get(feed);
    if (relay != null) {
      stage.owner.initializer.run(operator.invoke("fedBy", relay));
    }
  }

  static Tuple.Consumer admitted(Term operator, Extent extent, Tuple.Consumer next) {
    return (code, row) ->
        code.ifThen(
            extent.admitsAll() ? Term.TRUE : operator.invoke("admits"),
            () -> next.accept(code, row));
  }

  Term lifetime(Extent extent) {
    return Term.construct(
        Lifetime.class,
        stage.expressions.atStart(extent.range()),
        stage.expressions.atStart(extent.slide()),
        Term.of(extent.stops()));
  }
}
