package io.millrace.compiler.codegen;

import static io.millrace.compiler.codegen.StageGenerator.emitter;

import io.millrace.compiler.bytecode.ClassBuilder.Body;
import io.millrace.compiler.bytecode.Term;
import io.millrace.compiler.bytecode.Variable;
import io.millrace.compiler.plan.Net;
import io.millrace.compiler.plan.Numbering;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Ranking;
import io.millrace.compiler.plan.SetOperation;
import io.millrace.compiler.plan.Sort;
import io.millrace.compiler.plan.SortKey;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Symbols;
import io.millrace.compiler.plan.ToStream;
import io.millrace.compiler.plan.Traits;
import io.millrace.grammar.tree.QueryExpression.StreamOperator;
import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.operator.Difference;
import io.millrace.runtime.operator.Failures.Origin;
import io.millrace.runtime.operator.Provisional;
import io.millrace.runtime.operator.Ranking.Options;
import io.millrace.runtime.operator.Report;
import io.millrace.runtime.operator.Tally;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Generates the operators that hold whole rows of a relation. */
final class RelationCode {
  private final StageGenerator stage;

  RelationCode(StageGenerator stage) {
    this.stage = stage;
  }

  /** Interns each row in the operator's table, and passes its slot and sign to {@code add}. */
  static Tuple.Consumer counted(Term operator, RowCode rows) {
    return (code, row) ->
        code.run(
            operator.invoke("add", rows.intern(code, operator.field("rows"), row), row.sign()));
  }

  private static Map<String, Body> emits(Plan plan, RowCode rows, Tuple.Consumer next) {
    return Map.of("emit", emitter(rows, Traits.grows(plan), Origin.STORED, next));
  }

  void net(Net net, Tuple.Consumer next) {
    Variable operator = stage.declare(io.millrace.runtime.operator.Net.class);
    RowCode rows = RowCode.of(net.outputs());
    if (net.begins()) {
      stage.produceWatched(
          net.input(), new StageGenerator.Watcher(operator, true), counted(operator, rows));
    } else {
      stage.produce(net.input(), counted(operator, rows));
    }
    stage
        .make(operator, net, emits(net, rows, next), rows.shape(), Term.of(net.begins()))
        .as("net change")
        .of(Set.copyOf(net.outputs()))
        .with(Role.KEY, rows);
  }

  void toStream(ToStream toStream, Tuple.Consumer next) {
    boolean gains = toStream.operator() == StreamOperator.ISTREAM;
    if (toStream.isWhole()) {
      report(toStream, next);
    } else if (toStream.isEarly()) {
      provisional(toStream, gains, next);
    } else if (toStream.differenceUsing().isEmpty()) {
      changes(toStream.input(), gains, next);
    } else {
      difference(toStream, gains, next);
    }
  }

  /** Passes on the rows that enter, or else those that leave. */
  void changes(Plan input, boolean gains, Tuple.Consumer next) {
    stage.produce(
        input,
        (code, row) ->
            code.ifThen(
                gains ? row.enters() : row.enters().not(),
                () -> next.accept(code, row.entering())));
  }

  private void report(ToStream toStream, Tuple.Consumer next) {
    Variable operator = stage.declare(Report.class);
    RowCode rows = RowCode.of(toStream.outputs());
    stage.produceWatched(
        toStream.input(), new StageGenerator.Watcher(operator, false), counted(operator, rows));
    Report.When when =
        toStream.operator() == StreamOperator.AT_END
            ? Report.When.AT_END
            : toStream.isEarly() ? Report.When.EARLY : Report.When.STIRRED;
    stage
        .make(operator, toStream, emits(toStream, rows, next), rows.shape(), Term.of(when))
        .as("report")
        .with(Role.KEY, rows);
  }

  private void provisional(ToStream toStream, boolean gains, Tuple.Consumer next) {
    Variable operator = stage.declare(Provisional.class);
    RowCode rows = RowCode.of(toStream.outputs());
    stage.produce(
        toStream.input(),
        WindowCode.before(
            (code, row) -> code.run(operator.invoke("prepare")), counted(operator, rows)));
    stage
        .make(
            operator, toStream, emits(toStream, rows, next), rows.shape(), Term.of(gains ? 1 : -1))
        .as("early change")
        .with(Role.KEY, rows);
  }

  private void difference(ToStream toStream, boolean gains, Tuple.Consumer next) {
    Variable operator = stage.declare(Difference.class);
    RowCode rows = RowCode.of(toStream.outputs());
    RowCode key = RowCode.of(toStream.differenceUsing());
    stage.produce(
        toStream.input(),
        (code, row) -> {
          Term slot = key.intern(code, operator.field("keys"), row);
          code.ifThen(
              operator.invoke("add", slot, row.sign()),
              () -> rows.store(code, operator.field("candidates"), slot, row));
        });
    stage
        .make(
            operator,
            toStream,
            emits(toStream, rows, next),
            key.shape(),
            rows.shape(),
            Term.of(gains ? 1 : -1))
        .as("difference")
        .with(Role.KEY, key);
  }

  void sort(Sort sort, Tuple.Consumer next) {
    Variable operator = stage.declare(io.millrace.runtime.operator.Sort.class);
    RowCode rows = RowCode.of(sort.outputs());
    stage.produce(
        sort.input(),
        (code, row) ->
            rows.store(
                code, operator.field("rows"), code.keep(operator.invoke("add", row.sign())), row));
    Map<String, Body> methods = new HashMap<>(emits(sort, rows, next));
    methods.put("compare", Comparisons.comparator(rows, sort.keys()));
    stage.make(operator, sort, methods, rows.shape()).as("sort").with(Role.ROW, rows);
  }

  void ranking(Ranking ranking, Tuple.Consumer next) {
    Variable operator = stage.declare(io.millrace.runtime.operator.Ranking.class);
    RowCode rows = RowCode.of(ranking.input().outputs());
    RowCode key = RowCode.of(ranking.partition());
    stage.produce(
        ranking.input(),
        (code, row) -> {
          Term slot = code.keep(operator.invoke("add"));
          rows.storeCanonical(code, operator.field("rows"), slot, row);
          code.run(
              operator.invoke(
                  "change", key.intern(code, operator.field("partitions"), row), slot, row.sign()));
        });
    List<Symbol> others = new ArrayList<>(Symbols.concat(ranking.ties(), rows.symbols()));
    others.removeAll(Symbols.concat(ranking.partition(), SortKey.symbols(ranking.order())));
    Symbol rank = ranking.rank();
    Map<String, Body> methods =
        new HashMap<>(
            emits(ranking, rows, rank == null ? next : plus(rank, operator.field("rank"), next)));
    methods.put("compare", Comparisons.comparator(rows, ranking.order()));
    methods.put("comparePeers", Comparisons.comparator(rows, SortKey.ascending(others)));
    Term options =
        Term.construct(
            Options.class,
            Term.of(ranking.measure()),
            ranking.limit() == null
                ? Term.of(Long.MAX_VALUE)
                : stage.expressions.atStart(ranking.limit()).cast(long.class),
            Term.of(rank != null),
            Term.of(Traits.grows(ranking.input())));
    stage
        .make(operator, ranking, methods, key.shape(), rows.shape(), options)
        .as("ranking")
        .with(Role.KEY, key)
        .with(Role.ROW, rows);
  }

  private static Tuple.Consumer plus(Symbol symbol, Term number, Tuple.Consumer next) {
    return (code, row) ->
        next.accept(
            code, row.plus(Map.of(symbol, Value.notNull(symbol.type(), code.keep(number)))));
  }

  void numbering(Numbering numbering, Tuple.Consumer next) {
    Variable operator = stage.declare(io.millrace.runtime.operator.Numbering.class);
    RowCode rows = RowCode.of(numbering.input().outputs());
    stage.produce(numbering.input(), counted(operator, rows));
    Tuple.Consumer numbered = plus(numbering.number(), operator.field("number"), next);
    stage
        .make(operator, numbering, emits(numbering, rows, numbered), rows.shape())
        .as("numbering")
        .with(Role.KEY, rows);
  }

  /** A {@link Distinct} or a {@link SetOperation}. */
  void tally(Plan plan, Tuple.Consumer next) {
    Variable operator = stage.declare(Tally.class);
    RowCode rows = RowCode.of(plan.outputs());
    for (int i = 0; i < plan.inputs().size(); i++) {
      Term isLeft = Term.of(i == 0);
      stage.produce(
          plan.inputs().get(i),
          (code, row) ->
              code.run(
                  operator.invoke(
                      "add", rows.intern(code, operator.field("rows"), row), isLeft, row.sign())));
    }
    Tally.Rule rule = Tally.Rule.EXCEPT;
    if (plan instanceof SetOperation operation) {
      rule =
          operation.intersects()
              ? (operation.keepsCopies() ? Tally.Rule.INTERSECT_ALL : Tally.Rule.INTERSECT)
              : (operation.keepsCopies() ? Tally.Rule.EXCEPT_ALL : Tally.Rule.EXCEPT);
    }
    stage
        .make(operator, plan, emits(plan, rows, next), rows.shape(), Term.of(rule))
        .as("tally")
        .with(Role.KEY, rows);
  }
}
