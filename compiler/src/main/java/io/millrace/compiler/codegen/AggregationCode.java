package io.millrace.compiler.codegen;

import io.millrace.compiler.bytecode.ClassBuilder.Body;
import io.millrace.compiler.bytecode.Code;
import io.millrace.compiler.bytecode.Term;
import io.millrace.compiler.bytecode.Variable;
import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Inbox;
import io.millrace.compiler.plan.Partial;
import io.millrace.compiler.plan.Peek;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.Tap;
import io.millrace.compiler.plan.Traits;
import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.operator.Aggregation.Grouping;
import io.millrace.runtime.operator.Aggregation.Shapes;
import io.millrace.runtime.operator.Failures;
import io.millrace.runtime.operator.GridAggregation;
import io.millrace.runtime.operator.PartialAggregation;
import io.millrace.runtime.operator.Presummary;
import io.millrace.runtime.operator.QueueAggregation;
import io.millrace.runtime.operator.RunningAggregation;
import io.millrace.runtime.operator.RunningGridAggregation;
import io.millrace.runtime.operator.SessionAggregation;
import io.millrace.runtime.operator.SliceAggregation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Generates GROUP BY and OVER. */
final class AggregationCode {
  private final StageGenerator stage;
  private final WindowCode windows;

  /** What follows a row's entry into the frames, for each Peek whose Tap is still to come. */
  private final Deque<Tuple.Consumer> peeks = new ArrayDeque<>();

  AggregationCode(StageGenerator stage, WindowCode windows) {
    this.stage = stage;
    this.windows = windows;
  }

  void aggregation(Aggregation plan, Tuple.Consumer next) {
    produce(plan, declare(plan), next);
  }

  void peek(Peek peek, Tuple.Consumer next) {
    Aggregation frames = peek.frames();
    Variable operator = declare(frames);
    peeks.push((code, row) -> {
      Term group = RowCode.of(frames.keys()).find(code, operator.field("groups"), row);
      code.ifThen(
          operator.invoke("peek", group),
          () ->
              next.accept(
                  code,
                  row.plus(
                      RowCode.of(frames.outputs())
                          .load(code, operator.field("fresh"), Term.ZERO))));
    });
    produce(frames, operator, (code, row) -> {});
  }

  void tap(Tap tap, Tuple.Consumer intoFrames) {
    stage.produce(tap.input(), WindowCode.before(intoFrames, peeks.pop()));
  }

  private Variable declare(Aggregation plan) {
    return stage.declare(
        switch (plan.algorithm()) {
          case Aggregation.Running _ -> RunningAggregation.class;
          case Aggregation.Slices _ -> SliceAggregation.class;
          case Aggregation.Queues _ -> QueueAggregation.class;
          case Aggregation.Windows _ when isSession(plan) -> SessionAggregation.class;
          case Aggregation.Windows _ when plan.keepsRunningTotals() -> RunningGridAggregation.class;
          case Aggregation.Windows _ -> GridAggregation.class;
        });
  }

  /** The name of the operator's saved state. */
  private static String kind(Aggregation plan) {
    return switch (plan.algorithm()) {
      case Aggregation.Slices _ -> "sliding aggregation";
      case Aggregation.Queues _ -> "queue aggregation";
      case Aggregation.Windows _ when isSession(plan) -> "session aggregation";
      case Aggregation.Windows _ when !plan.keepsRunningTotals() -> "window aggregation";
      case Aggregation.Windows _, Aggregation.Running _ -> "running aggregation";
    };
  }

  /** What the operator is made with. */
  private Term[] arguments(Aggregation plan, Term shapes) {
    if (plan.algorithm() instanceof Aggregation.Windows reported
        && reported.windowing() instanceof Reporting.Session(Expr gap)) {
      return new Term[] {shapes, stage.expressions.atStart(gap), Term.of(reported.emit())};
    }
    Term extent =
        switch (plan.algorithm()) {
          case Aggregation.Slices slices -> windows.lifetime(slices.extent());
          case Aggregation.Windows reported ->
              stage.reporting.grid((Reporting.Hop) reported.windowing());
          case Aggregation.Queues(Expr limit) ->
              limit == null ? Term.of(Integer.MAX_VALUE) : stage.expressions.atStart(limit);
          case Aggregation.Running(Expr every) ->
              every == null ? Term.of(1L) : stage.expressions.atStart(every);
        };
    return new Term[] {shapes, Term.of(plan.grouping()), extent};
  }

  private static boolean isSession(Aggregation plan) {
    return Traits.windowing(plan) instanceof Reporting.Session;
  }

  private void produce(Aggregation plan, Variable operator, Tuple.Consumer next) {
    AccumulatorCode accumulators = new AccumulatorCode(stage, plan, operator);
    RowCode key = RowCode.of(plan.keys());
    RowCode result = RowCode.of(plan.outputs());
    Term shapes = shapes(plan, accumulators);
    Tuple.Consumer intake = intake(plan, operator, key, accumulators);
    Term presummary = plan.takesAnyOrder() ? presummary(plan, shapes, accumulators) : null;
    if (plan.grouping() == Grouping.GLOBAL) {
      stage.produceWatched(plan.input(), new StageGenerator.Watcher(operator, true), intake);
    } else if (presummary == null) {
      stage.produce(plan.input(), intake);
    }
    accumulators.distinct.make();
    Map<String, Body> methods = new HashMap<>();
    methods.put(
        "emit", StageGenerator.emitter(result, Traits.grows(plan), Failures.Origin.STORED, next));
    methods.put(
        "evaluate", (code, parameters) -> evaluate(code, parameters, plan, operator, accumulators));
    if (!plan.keepsRunningTotals()) {
      methods.putAll(accumulators.partials());
    }
    Stored stored = stage.make(operator, plan, methods, arguments(plan, shapes)).as(kind(plan));
    if (plan.algorithm() instanceof Aggregation.Slices) {
      windows.connectRelay(operator, plan);
    } else if (presummary != null) {
      stage.owner.initializer.run(presummary.invoke("feed", operator));
    }
    boolean keepsResults = !Traits.grows(plan) && plan.grouping() != Grouping.FRAMES;
    accumulators
        .describe(stored)
        .with(Role.KEY, key)
        .with(Role.RESULT, keepsResults ? result : RowCode.of(List.of()));
  }

  private static Term shapes(Aggregation plan, AccumulatorCode accumulators) {
    return Term.construct(
        Shapes.class,
        RowCode.of(plan.keys()).shape(),
        RowCode.shape(accumulators.shape()),
        RowCode.of(plan.outputs()).shape());
  }

  private static boolean mergesPartials(Aggregation plan) {
    return plan.input() instanceof Inbox inbox && inbox.producer() instanceof Partial;
  }

  private static Tuple.Consumer absorbing(Aggregation plan, Term operator) {
    return (code, row) ->
        code.run(
            operator.invoke(
                "absorb", row.get(plan.input().outputs().get(0)).carrier().cast(String.class)));
  }

  void partial(Partial partial, Tuple.Consumer next) {
    Aggregation plan = partial.whole();
    Variable operator = stage.declare(PartialAggregation.class);
    AccumulatorCode accumulators = new AccumulatorCode(stage, plan, operator);
    summarize(plan, operator, accumulators);
    Body emit =
        StageGenerator.emitter(RowCode.of(partial.outputs()), true, Failures.Origin.STORED, next);
    Term schedule =
        Traits.windowing(plan) instanceof Reporting.Hop hop
            ? stage.reporting.grid(hop)
            : windows.lifetime(Traits.extentOf(plan));
    stage.make(operator, partial, Map.of("emit", emit), shapes(plan, accumulators), schedule);
  }

  /** Adds each row to the accumulators that a {@link Presummary} has for its time. */
  private void summarize(Aggregation plan, Term operator, AccumulatorCode accumulators) {
    stage.produce(
        plan.input(),
        mergesPartials(plan)
            ? absorbing(plan, operator)
            : (code, row) -> {
              Term slice = code.keep(operator.invoke("at", stage.expressions.time));
              Term group = RowCode.of(plan.keys()).intern(code, slice.field("groups"), row);
              accumulators.change(code, slice.field("partials"), group, row);
            });
  }

  /** Makes the operator that takes the rows in the aggregation's place. */
  private Term presummary(Aggregation plan, Term shapes, AccumulatorCode accumulators) {
    Variable operator = stage.declare(Presummary.class);
    summarize(plan, operator, accumulators);
    Reporting.Hop hop = (Reporting.Hop) Objects.requireNonNull(Traits.windowing(plan));
    accumulators.describe(
        stage
            .make(operator, plan, Map.of(), shapes, stage.reporting.grid(hop))
            .as("open slices")
            .with(Role.KEY, RowCode.of(plan.keys())));
    return operator;
  }

  private Tuple.Consumer intake(
      Aggregation plan, Term operator, RowCode key, AccumulatorCode accumulators) {
    if (mergesPartials(plan)) {
      return absorbing(plan, operator);
    } else if (isSession(plan)) {
      return (code, row) -> {
        Term slot = code.keep(operator.invoke("putOff", stage.expressions.time));
        key.storeCanonical(code, operator.field("waitingKeys"), slot, row);
        accumulators.change(code, operator.field("waiting"), slot, row);
        code.ifThen(Term.of(!Traits.grows(plan)), () -> code.run(operator.invoke("catchUp")));
      };
    }
    Term partials = operator.field("partials");
    Tuple.Consumer intake =
        (code, row) -> {
          Term group = key.intern(code, operator.field("groups"), row);
          if (plan.algorithm() instanceof Aggregation.Queues) {
            code.ifThenElse(
                row.enters(),
                () -> {
                  accumulators.change(code, partials, Term.ZERO, row.entering());
                  code.run(operator.invoke("push", group));
                },
                () -> code.run(operator.invoke("pop", group)));
          } else {
            code.run(
                plan.keepsRunningTotals()
                    ? operator.invoke("change", group, row.sign())
                    : operator.invoke("arrive", group));
            accumulators.change(code, partials, group, row);
          }
        };
    if (Traits.windowing(plan) instanceof Reporting.Hop hop && !hop.admitsAll()) {
      return (code, row) -> code.ifThen(operator.invoke("admits"), () -> intake.accept(code, row));
    }
    return plan.algorithm() instanceof Aggregation.Slices slices
        ? WindowCode.admitted(operator, slices.extent(), intake)
        : intake;
  }

  /** The parameters are the group, and the rows and slot of its accumulators. */
  private Term evaluate(
      Code code,
      List<Term> parameters,
      Aggregation plan,
      Term operator,
      AccumulatorCode accumulators) {
    Variable shows = code.declare(Term.FALSE);
    Tuple group =
        Tuple.EMPTY.with(
            RowCode.of(plan.keys())
                .load(code, operator.field("groups").field("keys"), parameters.get(0)));
    code.block(hidden -> {
      Tuple row =
          group.plus(
              accumulators.results(
                  code,
                  parameters.get(1),
                  parameters.get(2),
                  () -> operator.invoke("size", parameters.get(0)),
                  hidden));
      if (plan.algorithm() instanceof Aggregation.Windows reported) {
        row = row.plus(ReportingCode.bounds(code, operator, reported.start(), reported.end()));
      }
      stage.expressions.require(code, plan.having(), row, hidden);
      row = StatelessCode.assign(stage.expressions, code, plan.projection(), row, hidden);
      RowCode.of(plan.outputs()).storeCanonical(code, operator.field("fresh"), Term.ZERO, row);
      code.assign(shows, Term.TRUE);
    });
    return shows;
  }
}
