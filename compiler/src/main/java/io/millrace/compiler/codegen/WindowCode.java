package io.millrace.compiler.codegen;

import static io.millrace.compiler.codegen.StageGenerator.emitter;

import io.millrace.compiler.bytecode.ClassBuilder;
import io.millrace.compiler.bytecode.Term;
import io.millrace.compiler.bytecode.Variable;
import io.millrace.compiler.plan.Extent;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.RangeWindow;
import io.millrace.compiler.plan.Relay;
import io.millrace.compiler.plan.RowsWindow;
import io.millrace.compiler.plan.Tap;
import io.millrace.compiler.plan.Watch;
import io.millrace.runtime.operator.Failures.Origin;
import io.millrace.runtime.operator.Lifetime;
import io.millrace.runtime.operator.RangeWatch;
import io.millrace.runtime.operator.Report;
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
    stage.make(
        operator,
        window,
        Map.of("emit", emitter(rows, false, Origin.DERIVED, next)),
        lifetime(window.extent()),
        rows.shape());
    connectRelay(operator, window);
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
    stage.make(
        operator,
        window,
        Map.of("emit", emitter(rows, false, origin, next)),
        lifetime(window.extent()),
        key.shape(),
        rows.shape(),
        stage.expressions.atStart(window.rows()),
        stage.expressions.atStart(window.rowSlide()));
    connectRelay(operator, window);
  }

  void watch(Watch watch, Term watcher, Tuple.Consumer next) {
    boolean firstOnly = watcher.type() != Report.class;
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
    stage.make(operator, watch, Map.of("emit", stir), lifetime(watch.extent()), Term.of(firstOnly));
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
  void connectRelay(Term operator, Plan.Unary window) {
    Plan feed = window.input();
    while (feed instanceof Project
        || feed instanceof Filter
        || feed instanceof Watch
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
        stage.expressions.atStart(extent.slide()));
  }
}
