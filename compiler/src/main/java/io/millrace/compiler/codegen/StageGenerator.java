package io.millrace.compiler.codegen;

import static java.util.Objects.requireNonNull;

import io.millrace.compiler.bytecode.ClassBuilder;
import io.millrace.compiler.bytecode.ClassBuilder.Body;
import io.millrace.compiler.bytecode.Code;
import io.millrace.compiler.bytecode.Term;
import io.millrace.compiler.bytecode.Variable;
import io.millrace.compiler.lower.Sharing;
import io.millrace.compiler.lower.Template;
import io.millrace.compiler.plan.Aggregation;
import io.millrace.compiler.plan.Entries;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Inbox;
import io.millrace.compiler.plan.IntervalWindow;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Match;
import io.millrace.compiler.plan.Net;
import io.millrace.compiler.plan.Numbering;
import io.millrace.compiler.plan.Outbox;
import io.millrace.compiler.plan.Partial;
import io.millrace.compiler.plan.Peek;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.RangeWindow;
import io.millrace.compiler.plan.Ranking;
import io.millrace.compiler.plan.Relay;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.RowsWindow;
import io.millrace.compiler.plan.Sample;
import io.millrace.compiler.plan.Scan;
import io.millrace.compiler.plan.Shortlist;
import io.millrace.compiler.plan.Sort;
import io.millrace.compiler.plan.Tap;
import io.millrace.compiler.plan.Throttle;
import io.millrace.compiler.plan.ToStream;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Union;
import io.millrace.compiler.plan.Unnest;
import io.millrace.compiler.plan.ValueWindow;
import io.millrace.compiler.plan.Verdict;
import io.millrace.compiler.plan.Watch;
import io.millrace.runtime.operator.Emit;
import io.millrace.runtime.operator.Failures.Origin;
import io.millrace.runtime.operator.Operator;
import io.millrace.runtime.operator.Stage;
import io.millrace.runtime.program.QueryDefinition;
import io.millrace.runtime.program.StreamDefinition;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.value.Ticks;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Generates the {@link Stage} of one physical plan. */
public final class StageGenerator {
  /**
   * A stage's classes, and what it is to be given.
   *
   * @param inputs in the order in which the stage numbers them: those with event time first
   * @param operators what each stateful operator saves, with its part of the plan
   */
  public record Generated(
      Map<String, byte[]> classes,
      List<StreamDefinition> inputs,
      List<QueryDefinition.Parameter> parameters,
      List<Object> constants,
      List<Stored> operators) {}

  /**
   * An operator that watches stir.
   *
   * @param firstOnly whether it matters only that the query has begun
   */
  record Watcher(Term operator, boolean firstOnly) {}

  private static final List<Class<?>> ROW_PARAMETERS = List.of(Rows.class, int.class, int.class);

  final ClassBuilder owner;
  final Expressions expressions;

  /** The operators in the order of their making, which is that of their steps. */
  final List<Term> operators = new ArrayList<>();

  private final List<Stored> stored = new ArrayList<>();
  private final Map<String, List<Function<List<Term>, Term>>> scans = new HashMap<>();
  private final Deque<Watcher> watchers = new ArrayDeque<>();

  private final StatelessCode stateless;
  final WindowCode windows;
  private final AggregationCode aggregations;
  private final RelationCode relations;
  final ReportingCode reporting;

  /** The time that results get. */
  Term outputTime;

  private final boolean isEarly;
  private final boolean startsWithSummary;

  /** Whether the operator in hand is to give its results after every row. */
  private boolean hurries;

  private StageGenerator(String className, Template template) {
    owner = new ClassBuilder(className, Stage.class);
    outputTime = owner.self.field("now");
    isEarly = template.emit() != Emit.FINAL;
    hurries = isEarly;
    startsWithSummary = Sharing.startsWithSummary(template);
    expressions =
        new Expressions(
            owner,
            template.delivery() == QueryDefinition.Delivery.AHEAD
                ? owner.self.field("rowTime")
                : outputTime,
            template.blanks());

    reporting = new ReportingCode(this);
    stateless = new StatelessCode(this);
    windows = new WindowCode(this);
    aggregations = new AggregationCode(this, windows);
    relations = new RelationCode(this);
  }

  public static Generated generate(String className, Template template) {
    return new StageGenerator(className, template)
        .generate(template.plan(), RowCode.of(template.outputs()));
  }

  private Generated generate(Plan plan, RowCode result) {
    Term output = scratchRow(result);
    produce(
        plan,
        (code, row) -> {
          result.store(code, output, Term.ZERO, row);
          code.run(owner.self.invoke("output", outputTime, output, Term.ZERO, row.sign()));
        });
    List<StreamDefinition> inputs = new ArrayList<>(Traits.sources(plan));
    inputs.sort(Comparator.comparing(StreamDefinition::isTimeless));
    owner.override("accept", (code, parameters) -> accept(code, parameters, inputs));
    owner.override("step", this::step);
    if (startsWithSummary) {
      owner.initializer.run(owner.self.invoke("startWithSummary"));
    }
    owner.override(
        "readCounts", (code, parameters) -> expressions.counts.read(code, parameters, plan));
    Constants constants = expressions.constants;
    return new Generated(owner.finish(), inputs, constants.parameters, constants.values, stored);
  }

  private @Nullable Term accept(Code code, List<Term> parameters, List<StreamDefinition> inputs) {
    for (int i = 0; i < inputs.size(); i++) {
      List<Function<List<Term>, Term>> readers = requireNonNull(scans.get(inputs.get(i).name()));
      code.ifThen(
          inputs.size() == 1 ? Term.TRUE : parameters.get(0).equalTo(Term.of(i)),
          () -> readers.forEach(reader -> code.run(reader.apply(parameters.subList(1, 4)))));
    }
    code.ifThen(Term.of(isEarly), () -> code.run(owner.self.invoke("flush")));
    return null;
  }

  private Term step(Code code, List<Term> parameters) {
    Variable next = code.declare(Term.of(Ticks.NEVER));
    for (Term operator : operators) {
      code.assign(
          next, Term.call(Math.class, "min", next, operator.invoke("step", parameters.get(0))));
    }
    return next;
  }

  /**
   * Generates a plan's code, with that of the consumer at the one place where its rows come out.
   */
  void produce(Plan plan, Tuple.Consumer next) {
    boolean above = hurries;
    hurries &= Traits.canHurry(plan);
    expressions.counts.around(plan, next, counting -> dispatch(plan, counting));
    hurries = above;
  }

  private void dispatch(Plan plan, Tuple.Consumer next) {
    switch (plan) {
      case Scan scan -> scan(scan, next);
      case Filter filter -> stateless.filter(filter, next);
      case Project project -> stateless.project(project, next);
      case Unnest unnest -> stateless.unnest(unnest, next);
      case Union union -> stateless.union(union, next);
      case RangeWindow window -> windows.range(window, next);
      case RowsWindow window -> windows.rows(window, next);
      case IntervalWindow window -> windows.interval(window, next);
      case ValueWindow window -> windows.byValue(window, next);
      case Match match -> new MatchCode(this, match).produce(next);
      case Throttle throttle -> windows.throttle(throttle, next);
      case Reporting window -> reporting.window(window, next);
      case Verdict verdict -> reporting.verdict(verdict, next);
      case Sample sample ->
          reporting.sample(sample, sample.reports() ? watchers.element().operator() : null, next);
      case Watch watch -> windows.watch(watch, watchers.element(), next);
      case Relay relay -> windows.relay(relay, next);
      case Aggregation aggregation -> aggregations.aggregation(aggregation, next);
      case Peek peek -> aggregations.peek(peek, next);
      case Tap tap -> aggregations.tap(tap, next);
      case Join join -> new JoinCode(this, join).produce(next);
      case Net net -> relations.net(net, next);
      case ToStream toStream -> relations.toStream(toStream, next);
      case Entries entries -> relations.changes(entries.input(), true, next);
      case Sort sort -> relations.sort(sort, next);
      case Ranking ranking -> relations.ranking(ranking, next);
      case Shortlist shortlist -> reporting.shortlist(shortlist, next);
      case Inbox inbox -> inbox(inbox, next);
      case Outbox outbox -> outbox(outbox, next);
      case Partial partial -> aggregations.partial(partial, next);
      case Numbering numbering -> relations.numbering(numbering, next);
      default -> relations.tally(plan, next);
    }
  }

  /** As {@link #produce}; the watches below stir the operator. */
  void produceWatched(Plan plan, Watcher watcher, Tuple.Consumer next) {
    watchers.push(watcher);
    produce(plan, next);
    watchers.pop();
  }

  private void scan(Scan scan, Tuple.Consumer next) {
    Origin origin = Traits.grows(scan) ? Origin.ARRIVAL : Origin.DERIVED;
    read(scan, new RowCode(scan.outputs(), scan.source().layout()), origin, next);
  }

  private void read(Scan scan, RowCode rows, Origin origin, Tuple.Consumer next) {
    scans
        .computeIfAbsent(scan.source().name(), _ -> new ArrayList<>())
        .add(rowMethod("scan", emitter(rows, Traits.grows(scan), origin, next)));
  }

  private void inbox(Inbox inbox, Tuple.Consumer next) {
    RowCode rows = RowCode.of(inbox.outputs());
    expressions.counts.around(
        inbox.input(), next, counting -> read(inbox.input(), rows, Origin.STORED, counting));
    Term watcher = inbox.stirs() ? watchers.element().operator() : null;
    Body stir =
        (code, parameters) -> {
          if (watcher != null) {
            code.run(watcher.invoke("stir"));
          }
          return null;
        };
    make(
        declare(io.millrace.runtime.operator.Inbox.class),
        inbox,
        Map.of("stir", stir),
        rows.shape());
  }

  private void outbox(Outbox outbox, Tuple.Consumer next) {
    Variable operator = declare(io.millrace.runtime.operator.Outbox.class);
    produceWatched(outbox.input(), new Watcher(operator, outbox.firstOnly()), next);
    make(
        operator,
        outbox,
        Map.of(),
        RowCode.of(outbox.outputs()).shape(),
        Term.of(outbox.firstOnly()));
  }

  /** Adds a method that takes rows, a slot and a sign. */
  Function<List<Term>, Term> rowMethod(String name, Body body) {
    return owner.method(name, ROW_PARAMETERS, body);
  }

  /** The body of such a method, which hands that row to the consumer. */
  static Body emitter(RowCode rows, boolean grows, Origin origin, Tuple.Consumer next) {
    return (code, parameters) -> {
      Term source = parameters.get(0);
      Term slot = parameters.get(1);
      Term hash = origin == Origin.ARRIVAL ? Term.ZERO : source.invoke("hash", slot);
      next.accept(
          code,
          new Tuple(
              rows.load(code, source, slot), grows ? Term.ONE : parameters.get(2), origin, hash));
      return null;
    };
  }

  Term scratchRow(RowCode row) {
    return owner.field("row", Term.construct(Rows.class, row.shape(), Term.ONE));
  }

  /** The field of an operator, for its inputs' code to use before it is made. */
  Variable declare(Class<? extends Operator> type) {
    return owner.field("operator", type);
  }

  /** Makes an operator, after all that feed it. The caller says what it saves. */
  Stored make(Variable operator, Plan plan, Map<String, Body> methods, Term... arguments) {
    List<Term> all = Stream.concat(Stream.of(owner.self), Stream.of(arguments)).toList();
    owner.initializer.assign(
        operator, owner.subclass(operator.type(), all, new TreeMap<>(methods)));
    if (hurries) {
      owner.initializer.run(owner.self.invoke("hasten", operator));
    }
    operators.add(operator);
    stored.add(new Stored(plan));
    return stored.getLast();
  }
}
