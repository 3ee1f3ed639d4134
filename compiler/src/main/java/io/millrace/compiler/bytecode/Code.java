package io.millrace.compiler.bytecode;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The body of a method, statement by statement. It may be of any length. */
@SuppressWarnings("ReferenceEquality")
public final class Code {
  /** The end of a block, which code within it can jump to. */
  public static final class Exit {
    Exit() {}
  }

  List<Step> steps = new ArrayList<>();

  Code() {}

  /** Evaluates a term for its effect. */
  public void run(Term term) {
    steps.add(new Step.Evaluate(term));
  }

  public Variable declare(Class<?> type, Term value) {
    Variable variable = new Variable(type, null);
    assign(variable, value);
    return variable;
  }

  public Variable declare(Term value) {
    return declare(value.type(), value);
  }

  /** Evaluates a term once, here; a constant or a variable is left as it is. */
  public Term keep(Term value) {
    return value.size <= Term.INSTRUCTION_BYTES ? value : declare(value);
  }

  public void assign(Variable target, Term value) {
    steps.add(new Step.Assign(target, value == Term.NULL ? value : value.cast(target.type())));
  }

  public void ifThen(Term condition, Runnable then) {
    ifThenElse(condition, then, () -> {});
  }

  public void ifThenElse(Term condition, Runnable then, Runnable otherwise) {
    if (condition == Term.TRUE) {
      then.run();
    } else if (condition == Term.FALSE) {
      otherwise.run();
    } else {
      List<Step> thenSteps = nested(then);
      steps.add(new Step.If(condition, thenSteps, nested(otherwise)));
    }
  }

  public void block(Consumer<Exit> body) {
    block(body, false);
  }

  /** Repeats until it leaves. */
  public void loop(Consumer<Exit> body) {
    block(body, true);
  }

  private void block(Consumer<Exit> body, boolean repeats) {
    Exit exit = new Exit();
    List<Step> inner = nested(() -> body.accept(exit));
    steps.add(new Step.Block(exit, inner, repeats));
  }

  public void leave(Exit exit) {
    steps.add(new Step.Leave(exit));
  }

  public void leaveIf(Term condition, Exit exit) {
    ifThen(condition, () -> leave(exit));
  }

  /** The body's variables have no value in the handler, nor after it unless it leaves. */
  public void tryCatch(Runnable body, Class<? extends Throwable> type, Consumer<Term> handler) {
    List<Step> tried = nested(body);
    Variable caught = new Variable(type, null);
    if (!tried.isEmpty()) {
      List<Step> handling = nested(() -> handler.accept(caught));
      steps.add(new Step.Try(tried, caught, handling));
    }
  }

  private List<Step> nested(Runnable body) {
    List<Step> outer = steps;
    steps = new ArrayList<>();
    body.run();
    List<Step> inner = steps;
    steps = outer;
    return inner;
  }
}
