package io.millrace.compiler.codegen;

import io.millrace.api.Type;
import io.millrace.compiler.bytecode.ClassBuilder;
import io.millrace.compiler.bytecode.Code;
import io.millrace.compiler.bytecode.Term;
import io.millrace.compiler.bytecode.Variable;
import io.millrace.compiler.plan.Routine;
import io.millrace.compiler.plan.Routine.Mode;
import io.millrace.compiler.plan.Routine.Passing;
import io.millrace.runtime.function.Intrinsics;
import io.millrace.runtime.value.Decimals;
import io.millrace.runtime.value.JavaValues;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Generates direct calls of Java methods, built in and users' alike. */
@SuppressWarnings("ReferenceEquality")
final class Calls {
  private final ClassBuilder owner;
  private final Constants constants;

  Calls(ClassBuilder owner, Constants constants) {
    this.owner = owner;
    this.constants = constants;
  }

  Value call(Code code, Routine routine, List<Value> arguments) {
    Type first = arguments.isEmpty() ? Type.VARCHAR : arguments.get(0).type();
    return resultUnless(
        code,
        skips(code, routine, arguments),
        routine,
        () -> Term.call(routine.method(), marshal(code, routine, arguments, first, Term.ZERO)));
  }

  /** Whether an argument is a NULL that the method does not take. */
  Term skips(Code code, Routine routine, List<Value> arguments) {
    Term skips = Term.FALSE;
    for (int i = 0; i < arguments.size(); i++) {
      if (!routine.argument(i).takesNull()) {
        skips = code.keep(skips.or(arguments.get(i).isNull()));
      }
    }
    return skips;
  }

  /** The result of an invocation, which is made only if it is not skipped; else NULL. */
  Value resultUnless(Code code, Term skips, Routine routine, Supplier<Term> invocation) {
    if (skips == Term.FALSE && !routine.result().takesNull() && !routine.isUsers()) {
      return unmarshal(code, routine, code.keep(invocation.get())).kept(code);
    }
    Result result =
        new Result(code, routine.type(), skips != Term.FALSE || routine.result().takesNull());
    code.ifThen(
        skips.not(),
        () ->
            shield(
                code,
                routine,
                () -> {
                  Term raw = code.declare(invocation.get());
                  Term present = routine.result().takesNull() ? raw.isNull().not() : Term.TRUE;
                  code.ifThen(present, () -> result.set(unmarshal(code, routine, raw)));
                }));
    return result.value();
  }

  /** Whatever a user's method throws is a failure of the row. */
  private static void shield(Code code, Routine routine, Runnable body) {
    if (routine.isUsers()) {
      code.tryCatch(
          body,
          Exception.class,
          e -> code.run(Term.call(Intrinsics.class, "failed", Term.of(routine.name()), e)));
    } else {
      body.run();
    }
  }

  /** What the method's parameters are given, after any state. */
  List<Term> marshal(Code code, Routine routine, List<Value> arguments, Type first, Term count) {
    List<Term> terms = new ArrayList<>();
    int next = 0;
    for (Passing passing : routine.parameters()) {
      if (passing.mode() == Mode.ZONE) {
        terms.add(constants.zone(routine.zone()));
      } else if (!passing.isArgument()) {
        terms.add(passing.mode() == Mode.TYPE ? constants.type(first) : count);
      } else if (routine.method().isVarArgs() && terms.size() == routine.parameters().size() - 1) {
        Term rest = code.declare(Term.newArray(passing.javaType(), arguments.size() - next));
        for (int i = next; i < arguments.size(); i++) {
          code.run(
              rest.setAt(
                  Term.of(i - next), marshal(code, routine, terms.size(), arguments.get(i))));
        }
        terms.add(rest);
      } else {
        terms.add(code.keep(marshal(code, routine, terms.size(), arguments.get(next++))));
      }
    }
    return terms;
  }

  private Term marshal(Code code, Routine routine, int parameter, Value value) {
    Passing passing = routine.parameters().get(parameter);
    Term term =
        switch (passing.mode()) {
          case BOXED -> value.boxed();
          case KEY -> value.key();
          case BIG_DECIMAL ->
              value.isReference()
                  ? value.carrier()
                  : value
                      .isNull()
                      .choose(
                          Term.NULL,
                          Term.call(
                              BigDecimal.class,
                              "valueOf",
                              value.carrier(),
                              Term.of(value.type().scale())));
          case JAVA ->
              conversion(routine.method(), parameter, value.type()).invoke("apply", value.boxed());
          case PREPARED -> prepared(code, passing.javaType(), value.carrier().cast(String.class));
          default -> value.carrier();
        };
    return term.cast(passing.javaType());
  }

  private Term conversion(Method method, int parameter, Type type) {
    Term found =
        Term.call(
            Intrinsics.class,
            "conversion",
            Term.of(method.getDeclaringClass()),
            Term.of(method.toString()),
            Term.of(parameter),
            constants.type(type));
    return owner.field("conversion", found);
  }

  private Term prepared(Code code, Class<?> type, Term text) {
    Variable prepared = owner.field("prepared", type);
    Variable lastText = owner.field("preparedText", String.class);
    code.ifThen(
        text.invoke("equals", lastText).not(),
        () -> {
          code.assign(prepared, Term.construct(type, text));
          code.assign(lastText, text);
        });
    return prepared;
  }

  /** The result is in a variable, and is not null. */
  private Value unmarshal(Code code, Routine routine, Term raw) {
    Type type = routine.type();
    return switch (routine.result().mode()) {
      case BOXED -> Value.ofBoxed(type, raw, false);
      case KEY -> Value.ofKey(type, raw);
      case BIG_DECIMAL -> {
        String fit = Decimals.isCompact(type) ? "fitCompact" : "fit";
        yield Value.notNull(
            type,
            Term.call(Decimals.class, fit, raw, Term.of(type.precision()), Term.of(type.scale())));
      }
      case JAVA ->
          Value.ofBoxed(
              type,
              code.keep(Term.call(JavaValues.class, "toCarrier", constants.type(type), raw)),
              false);
      default -> Value.notNull(type, raw);
    };
  }
}
