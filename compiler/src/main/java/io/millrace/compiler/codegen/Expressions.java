package io.millrace.compiler.codegen;

import io.millrace.compiler.bytecode.ClassBuilder;
import io.millrace.compiler.bytecode.Code;
import io.millrace.compiler.bytecode.Term;
import io.millrace.compiler.plan.Call;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Form;
import io.millrace.runtime.value.ValueException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Generates the evaluation of expressions. */
final class Expressions {
  final ClassBuilder owner;
  final Constants constants;
  final Calls calls;
  final RowCounts counts;

  /** The time of the row in hand. */
  final Term time;

  private final Forms forms;

  Expressions(ClassBuilder owner, Term time, int blanks) {
    this.time = time;
    this.owner = owner;
    constants = new Constants(owner, blanks);
    calls = new Calls(owner, constants);
    counts = new RowCounts(owner);
    forms = new Forms(this);
  }

  /** The code throws ValueException if the expression fails. */
  Value emit(Code code, Expr expr, Tuple row) {
    return switch (expr) {
      case Expr.Ref ref -> row.get(ref.symbol());
      case Expr.Constant constant -> constants.of(constant);
      case Expr.Parameter parameter -> constants.of(parameter);
      case Expr.Blank blank -> constants.of(blank);
      case Expr.Let let ->
          emit(
              code,
              let.body(),
              row.plus(Map.of(let.symbol(), emit(code, let.value(), row).kept(code))));
      case Call call -> calls.call(code, call.routine(), emitAll(code, call.operands(), row));
      default -> forms.emit(code, (Form) expr, row).kept(code);
    };
  }

  List<Value> emitAll(Code code, List<Expr> exprs, Tuple row) {
    return exprs.stream().map(expr -> emit(code, expr, row)).toList();
  }

  /** If the expression fails, the code reports that and takes the exit. */
  Value emitOrLeave(Code code, Expr expr, Tuple row, Code.Exit exit) {
    return expr.canFail()
        ? guard(code, expr.shortText(), row, exit, () -> emit(code, expr, row))
        : emit(code, expr, row);
  }

  /**
   * Takes the exit unless every conjunct is true; those after one that is not are not evaluated.
   */
  void require(Code code, Expr condition, Tuple row, Code.Exit exit) {
    for (Expr conjunct : Form.conjuncts(condition)) {
      code.leaveIf(emitOrLeave(code, conjunct, row, exit).isTrue().not(), exit);
    }
  }

  Value guard(Code code, String text, Tuple row, Code.Exit exit, Supplier<Value> evaluation) {
    List<Value> result = new ArrayList<>();
    code.tryCatch(
        () -> result.add(evaluation.get()),
        ValueException.class,
        cause -> {
          code.run(
              owner.self.invoke(
                  "fail", cause, Term.of(text), Term.of(row.origin()), row.sign(), row.hash()));
          counts.failure(code, row);
          code.leave(exit);
        });
    return result.get(0);
  }

  /** The value of an expression that reads no column, when the query starts. */
  Term atStart(Expr expr) {
    return emit(owner.initializer, expr, Tuple.EMPTY).carrier();
  }
}
