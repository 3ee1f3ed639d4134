package io.millrace.compiler.codegen;

import io.millrace.api.Type;
import io.millrace.compiler.bytecode.Code;
import io.millrace.compiler.bytecode.Term;
import io.millrace.compiler.bytecode.Variable;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Filter;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.Project;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Traits;
import io.millrace.compiler.plan.Union;
import io.millrace.compiler.plan.Unnest;
import io.millrace.runtime.operator.Failures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Generates the operators that keep nothing. */
final class StatelessCode {
  private final StageGenerator stage;
  private final Expressions expressions;

  StatelessCode(StageGenerator stage) {
    this.stage = stage;
    expressions = stage.expressions;
  }

  void filter(Filter filter, Tuple.Consumer next) {
    stage.produce(
        filter.input(),
        (code, row) ->
            code.block(skip -> {
              expressions.require(code, filter.condition(), row, skip);
              next.accept(code, row);
            }));
  }

  void project(Project project, Tuple.Consumer next) {
    stage.produce(
        project.input(),
        (code, row) ->
            code.block(skip ->
                next.accept(code, assign(expressions, code, project.assignments(), row, skip))));
  }

  static Tuple assign(
      Expressions expressions,
      Code code,
      Map<Symbol, Expr> assignments,
      Tuple row,
      Code.Exit failed) {
    Map<Symbol, Value> values = new HashMap<>();
    assignments.forEach(
        (symbol, expr) -> values.put(symbol, expressions.emitOrLeave(code, expr, row, failed)));
    return row.with(values);
  }

  /**
   * The turn after the last element is that of the row with NULLs, so the consumer has one place.
   */
  void unnest(Unnest unnest, Tuple.Consumer next) {
    stage.produce(
        unnest.input(),
        (code, row) -> {
          Value array = row.get(unnest.array());
          Term list = code.keep(array.carrier().cast(List.class));
          Term size = code.keep(array.isNull().choose(Term.ZERO, list.invoke("size")));
          Variable position = code.declare(Term.ZERO);
          Variable padsLast = code.declare(Term.of(unnest.keepsEmpty()));
          code.loop(done -> {
            code.leaveIf(position.lessThan(size.plus(padsLast.cast(int.class))).not(), done);
            Term pads = unnest.keepsEmpty() ? code.keep(position.equalTo(size)) : Term.FALSE;
            Term element = code.keep(pads.choose(Term.NULL, list.invoke("get", position)));
            code.assign(position, position.plus(Term.ONE));
            Value ordinal =
                new Value(Type.BIGINT, pads.choose(Term.ZERO, position).cast(long.class), pads);
            Tuple expanded =
                row.plus(
                    Map.of(
                        unnest.element(),
                        Value.ofBoxed(unnest.element().type(), element, true),
                        unnest.position(),
                        ordinal));
            code.block(skip -> {
              code.ifThen(
                  pads.not(), () -> expressions.require(code, unnest.condition(), expanded, skip));
              code.assign(padsLast, Term.FALSE);
              next.accept(code, expanded);
            });
          });
        });
  }

  /** The branches share one method, so that the consumer's code is not repeated. */
  void union(Union union, Tuple.Consumer next) {
    RowCode rows = RowCode.of(union.outputs());
    Term scratch = stage.scratchRow(rows);
    Function<List<Term>, Term> merged =
        stage.rowMethod(
            "union",
            StageGenerator.emitter(rows, Traits.grows(union), Failures.Origin.DERIVED, next));
    for (Plan branch : union.inputs()) {
      stage.produce(
          branch,
          (code, row) -> {
            rows.store(code, scratch, Term.ZERO, row);
            code.run(merged.apply(List.of(scratch, Term.ZERO, row.sign())));
          });
    }
  }
}
