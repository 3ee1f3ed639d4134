package io.millrace.compiler.codegen;

import static io.millrace.compiler.codegen.StageGenerator.emitter;

import io.millrace.api.Type;
import io.millrace.compiler.bytecode.ClassBuilder.Body;
import io.millrace.compiler.bytecode.Code;
import io.millrace.compiler.bytecode.Term;
import io.millrace.compiler.bytecode.Variable;
import io.millrace.compiler.plan.Reporting;
import io.millrace.compiler.plan.Sample;
import io.millrace.compiler.plan.Shortlist;
import io.millrace.compiler.plan.SortKey;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Verdict;
import io.millrace.runtime.checkpoint.Role;
import io.millrace.runtime.operator.EveryWindow;
import io.millrace.runtime.operator.Failures.Origin;
import io.millrace.runtime.operator.Grid;
import io.millrace.runtime.operator.GridWindow;
import io.millrace.runtime.operator.SessionWindow;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Generates reporting windows, and what looks at a relation only at certain times. */
final class ReportingCode {
  private final StageGenerator stage;

  ReportingCode(StageGenerator stage) {
    this.stage = stage;
  }

  void window(Reporting window, Tuple.Consumer next) {
    RowCode key = RowCode.of(window.partition());
    RowCode rows =
        window.windowing() instanceof Reporting.Every ? key : RowCode.of(window.input().outputs());
    Term time = stage.expressions.time;
    Term emit = Term.of(window.emit());
    Function<Term, Map<String, Body>> emits =
        operator ->
            Map.of(
                "emit",
                emitter(
                    rows,
                    Traits.grows(window),
                    Origin.REPEATED,
                    (code, row) ->
                        next.accept(
                            code, row.plus(bounds(code, operator, window.start(), window.end())))));
    if (window.windowing() instanceof Reporting.Hop hop) {
      Variable operator = stage.declare(GridWindow.class);
      stage.produce(
          window.input(),
          (code, row) ->
              code.run(
                  operator.invoke("added", WindowCode.stored(code, operator, rows, row), time)));
      stage
          .make(operator, window, emits.apply(operator), grid(hop), emit, rows.shape())
          .as("fixed windows")
          .with(Role.ROW, rows);
    } else if (window.windowing() instanceof Reporting.Session session) {
      Variable operator = stage.declare(SessionWindow.class);
      stage.produce(
          window.input(),
          (code, row) -> {
            Term slot =
                code.keep(
                    operator.invoke(
                        "arrive", key.intern(code, operator.field("groups"), row), time));
            rows.store(code, operator.field("rows"), code.keep(operator.invoke("add", slot)), row);
            code.run(operator.invoke("added", slot));
          });
      stage
          .make(
              operator,
              window,
              emits.apply(operator),
              stage.expressions.atStart(session.gap()),
              emit,
              key.shape(),
              rows.shape())
          .as("sessions")
          .with(Role.KEY, key)
          .with(Role.ROW, rows);
    } else {
      Variable operator = stage.declare(EveryWindow.class);
      stage.produce(
          window.input(),
          (code, row) ->
              code.run(
                  operator.invoke("arrive", key.intern(code, operator.field("keys"), row), time)));
      stage
          .make(
              operator,
              window,
              emits.apply(operator),
              grid(((Reporting.Every) window.windowing()).hop()),
              key.shape())
          .as("empty windows")
          .with(Role.KEY, key);
    }
  }

  void shortlist(Shortlist top, Tuple.Consumer next) {
    Variable operator = stage.declare(io.millrace.runtime.operator.Shortlist.class);
    RowCode key = RowCode.of(top.partition());
    RowCode rows = RowCode.of(SortKey.symbols(top.order()).stream().distinct().toList());
    stage.produce(
        top.input(),
        (code, row) -> {
          Term slot = code.keep(operator.invoke("add"));
          rows.storeCanonical(code, operator.field("rows"), slot, row);
          Term partition = key.intern(code, operator.field("partitions"), row);
          code.ifThen(operator.invoke("admits", partition, slot), () -> next.accept(code, row));
        });
    stage.make(
        operator,
        top,
        Map.of("compare", Comparisons.comparator(rows, top.order())),
        key.shape(),
        rows.shape(),
        stage.expressions.atStart(top.limit()).cast(long.class),
        top.hop() == null ? stage.windows.lifetime(top.extent()) : grid(top.hop()));
  }

  static Map<Symbol, Value> bounds(Code code, Term operator, Symbol start, Symbol end) {
    return Map.of(
        start, Value.notNull(Type.TIMESTAMP, code.keep(operator.field("start"))),
        end, Value.notNull(Type.TIMESTAMP, code.keep(operator.field("end"))));
  }

  Term grid(Reporting.Hop hop) {
    return Term.construct(
        Grid.class,
        length(hop.size()),
        length(hop.every()),
        stage.expressions.atStart(hop.offset()),
        stage.expressions.constants.zone(hop.zone()));
  }

  private Term length(Reporting.Length length) {
    return Term.construct(
        Grid.Length.class, stage.expressions.atStart(length.count()), Term.of(length.unit()));
  }

  /** An early row has the time that the final one will have. */
  void verdict(Verdict verdict, Tuple.Consumer next) {
    stage.produce(
        verdict.input(),
        (code, row) -> {
          Term end = row.get(verdict.end()).carrier();
          if (!verdict.isFinal()) {
            stage.outputTime = code.keep(end.minus(Term.of(1L)));
          }
          code.ifThen(
              stage.owner.self.field("now").lessThan(end),
              () -> next.accept(code, verdict.isFinal() ? row.entering() : row));
        });
  }

  void sample(Sample sample, @Nullable Term report, Tuple.Consumer next) {
    Variable operator = stage.declare(io.millrace.runtime.operator.Sample.class);
    RowCode rows = RowCode.of(sample.outputs());
    int before = stage.operators.size();
    stage.produceWatched(
        sample.input(),
        new StageGenerator.Watcher(operator, !sample.reports()),
        RelationCode.counted(operator, rows));
    Body mark =
        (code, parameters) -> {
          if (report != null) {
            code.run(report.invoke("stir"));
          }
          return null;
        };
    stage
        .make(
            operator,
            sample,
            Map.of("emit", emitter(rows, Traits.grows(sample), Origin.STORED, next), "mark", mark),
            rows.shape(),
            stage.expressions.atStart(sample.every()),
            Term.of(sample.reports()),
            Term.of(stage.operators.size() - before))
        .as("sample")
        .with(Role.KEY, rows);
  }
}
