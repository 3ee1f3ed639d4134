package io.millrace.compiler.codegen;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Type;
import io.millrace.compiler.bytecode.Code;
import io.millrace.compiler.bytecode.Term;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Form;
import io.millrace.runtime.function.Casts;
import io.millrace.runtime.function.ValueSet;
import io.millrace.runtime.value.Nested;
import io.millrace.runtime.value.ValueException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Generates logic, conditionals, casts and constructors. */
final class Forms {
  private final Expressions expressions;
  private final Constants constants;

  Forms(Expressions expressions) {
    this.expressions = expressions;
    constants = expressions.constants;
  }

  Value emit(Code code, Form form, Tuple row) {
    IntFunction<Value> operand = i -> expressions.emit(code, form.operands().get(i), row);
    return switch (form.op()) {
      case AND, OR -> logic(code, form, row);
      case NOT -> not(operand.apply(0));
      case IS_NULL -> Value.notNull(Type.BOOLEAN, operand.apply(0).isNull());
      case EQUAL, LESS, AT_MOST, SAME ->
          Comparisons.test(form.op(), operand.apply(0), operand.apply(1));
      case IN_SET -> inSet(operand.apply(0), operand.apply(1));
      case CASE -> cases(code, form, row);
      case COALESCE -> coalesce(code, form, row);
      case GREATEST, LEAST -> extreme(code, form, row);
      case CAST -> cast(code, operand.apply(0), form);
      case CONSTRUCT ->
          construct(code, form.type(), expressions.emitAll(code, form.operands(), row));
      case MEMBER -> member(code, operand.apply(0), form);
      case TRY, REPORT -> orNull(code, form, row);
      case NOW -> Value.notNull(form.type(), expressions.time);
      case SEQUENCE -> Value.notNull(form.type(), expressions.owner.self.invoke("nextInSequence"));
    };
  }

  private static Value not(Value operand) {
    return new Value(Type.BOOLEAN, operand.isFalse(), operand.isNull());
  }

  /** The first operand that decides the result ends the evaluation. */
  private Value logic(Code code, Form form, Tuple row) {
    boolean isOr = form.op() == Form.Op.OR;
    Result result = new Result(code, Type.BOOLEAN, form.nullable());
    result.set(Value.notNull(Type.BOOLEAN, Term.of(!isOr)));
    code.block(decided -> {
      for (Expr operand : form.operands()) {
        Value value = expressions.emit(code, operand, row);
        code.ifThen(value.isNull(), () -> result.set(Value.nullOf(Type.BOOLEAN)));
        settleIf(code, isOr ? value.isTrue() : value.isFalse(), result, () -> value, decided);
      }
    });
    return result.value();
  }

  private Value cases(Code code, Form form, Tuple row) {
    List<Expr> parts = form.operands();
    Result result = new Result(code, form.type(), form.nullable());
    code.block(done -> {
      for (int i = 0; i + 1 < parts.size(); i += 2) {
        Expr then = parts.get(i + 1);
        Term taken = expressions.emit(code, parts.get(i), row).isTrue();
        settleIf(code, taken, result, () -> expressions.emit(code, then, row), done);
      }
      result.set(expressions.emit(code, parts.getLast(), row));
    });
    return result.value();
  }

  private Value coalesce(Code code, Form form, Tuple row) {
    Result result = new Result(code, form.type(), form.nullable());
    code.block(done -> {
      for (Expr operand : form.operands()) {
        Value value = expressions.emit(code, operand, row);
        settleIf(code, value.isNull().not(), result, () -> value, done);
      }
    });
    return result.value();
  }

  private static void settleIf(
      Code code, Term condition, Result result, Supplier<Value> value, Code.Exit done) {
    code.ifThen(
        condition,
        () -> {
          result.set(value.get());
          code.leave(done);
        });
  }

  /** As in PostgreSQL, NULLs are left out. */
  private Value extreme(Code code, Form form, Tuple row) {
    Result result = new Result(code, form.type(), true);
    Value best = result.value();
    for (Expr operand : form.operands()) {
      Value value = expressions.emit(code, operand, row);
      Term beats =
          form.op() == Form.Op.LEAST
              ? Comparisons.less(value, best)
              : Comparisons.less(best, value);
      code.ifThen(value.isNull().not().and(best.isNull().or(beats)), () -> result.set(value));
    }
    return best;
  }

  private Value inSet(Value value, Value list) {
    Term set =
        expressions.owner.field(
            "set",
            Term.construct(
                ValueSet.class, list.carrier().cast(List.class), constants.type(value.type())));
    Term found =
        value.isReference()
            ? set.invoke("containsRef", value.carrier())
            : set.invoke("containsWord", value.word(true));
    return new Value(Type.BOOLEAN, value.isNull().not().and(found), value.isNull());
  }

  private Value cast(Code code, Value value, Form form) {
    Term converted = NumberCasts.primitive(value, form.type());
    if (converted != null) {
      return new Value(form.type(), converted, value.isNull());
    }
    Term zone =
        constants.zone((String) requireNonNull(((Expr.Constant) form.operands().get(1)).value()));
    if (value.type().equals(Type.TIMESTAMP) && form.type().equals(Type.DATE)) {
      Term date = Term.call(Casts.class, "toDate", value.carrier(), zone);
      return new Value(
          form.type(), code.keep(value.isNull().choose(Term.of(0L), date)), value.isNull());
    }
    Term boxed =
        Term.call(
            Casts.class,
            "cast",
            value.boxed(),
            constants.type(value.type()),
            constants.type(form.type()),
            zone);
    return Value.ofBoxed(form.type(), code.keep(boxed), form.nullable());
  }

  static Value construct(Code code, Type type, List<Value> members) {
    Term array = code.declare(Term.newArray(Object.class, members.size()));
    for (int i = 0; i < members.size(); i++) {
      code.run(array.setAt(Term.of(i), members.get(i).boxed()));
    }
    return Value.notNull(
        type, Term.call(Nested.class, type.kind() == Type.Kind.MAP ? "map" : "list", array));
  }

  private static Value member(Code code, Value row, Form form) {
    Term field = row.carrier().cast(List.class).invoke("get", Term.of(form.member()));
    return Value.ofBoxed(form.type(), code.keep(row.isNull().choose(Term.NULL, field)), true);
  }

  private Value orNull(Code code, Form form, Tuple row) {
    Expr operand = form.operands().get(0);
    Result result = new Result(code, form.type(), true);
    if (form.op() == Form.Op.REPORT) {
      code.block(failed -> result.set(expressions.emitOrLeave(code, operand, row, failed)));
    } else {
      code.tryCatch(
          () -> result.set(expressions.emit(code, operand, row)), ValueException.class, _ -> {});
    }
    return result.value();
  }
}
