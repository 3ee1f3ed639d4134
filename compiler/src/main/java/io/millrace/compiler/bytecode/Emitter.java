package io.millrace.compiler.bytecode;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Type.getType;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/** Writes the instructions of one method. */
final class Emitter extends GeneratorAdapter {
  private final Type owner;
  private final Map<Variable, Integer> locals = new HashMap<>();
  private final Map<Variable, Integer> parameters = new HashMap<>();
  private final Map<Code.Exit, Label> exits = new HashMap<>();

  Emitter(ClassVisitor writer, Type owner, int access, Method method) {
    super(
        Opcodes.ASM9,
        writer.visitMethod(access, method.getName(), method.getDescriptor(), null, null),
        access,
        method.getName(),
        method.getDescriptor());
    this.owner = owner;
    visitCode();
  }

  void receive(List<Variable> arguments) {
    for (int i = 0; i < arguments.size(); i++) {
      int index = i;
      if (arguments.get(i).fieldName == null) {
        parameters.put(arguments.get(i), i);
      } else {
        store(arguments.get(i), () -> loadArg(index));
      }
    }
  }

  void load(Variable variable) {
    Integer parameter = parameters.get(variable);
    if (variable.fieldName != null) {
      loadThis();
      getField(owner, variable.fieldName, getType(variable.type()));
    } else if (parameter != null) {
      loadArg(parameter);
    } else {
      loadLocal(local(variable));
    }
  }

  private void store(Variable variable, Runnable value) {
    String field = variable.fieldName;
    if (field == null) {
      value.run();
      storeLocal(local(variable));
    } else {
      loadThis();
      value.run();
      putField(owner, field, getType(variable.type()));
    }
  }

  private int local(Variable variable) {
    return locals.computeIfAbsent(variable, _ -> newLocal(getType(variable.type())));
  }

  void branch(Term condition, Runnable then, @Nullable Runnable otherwise) {
    Label other = new Label();
    Label end = new Label();
    condition.jumpIf(false, other, this);
    then.run();
    if (otherwise != null) {
      goTo(end);
    }
    mark(other);
    if (otherwise != null) {
      otherwise.run();
    }
    mark(end);
  }

  /** The body of a piece, which returns the number of the exit that it takes. */
  void piece(Splitter.Piece piece) {
    List<Code.Exit> outer = piece.call().exits();
    outer.forEach(exit -> exits.put(exit, new Label()));
    emit(piece.body());
    for (int i = 0; i <= outer.size(); i++) {
      if (i > 0) {
        mark(label(outer.get(i - 1)));
      }
      push(i);
      returnValue();
    }
  }

  void emit(List<Step> steps) {
    steps.forEach(this::emit);
  }

  private void emit(Step step) {
    switch (step) {
      case Step.Evaluate evaluate -> {
        evaluate.term().emit(this);
        discard(getType(evaluate.term().type()).getSize());
      }
      case Step.Assign assign -> store(assign.target(), () -> assign.value().emit(this));
      case Step.If test -> emitIf(test);
      case Step.Block block -> emitBlock(block);
      case Step.Leave leave -> goTo(label(leave.exit()));
      case Step.Try attempt -> emitTry(attempt);
      default -> emitDelegate((Step.Delegate) step);
    }
  }

  private void discard(int words) {
    if (words > 0) {
      visitInsn(words == 1 ? Opcodes.POP : Opcodes.POP2);
    }
  }

  private void emitIf(Step.If test) {
    if (test.otherwise().isEmpty()
        && test.then().size() == 1
        && test.then().get(0) instanceof Step.Leave leave) {
      test.condition().jumpIf(true, label(leave.exit()), this);
    } else {
      Runnable otherwise = test.otherwise().isEmpty() ? null : () -> emit(test.otherwise());
      branch(test.condition(), () -> emit(test.then()), otherwise);
    }
  }

  private void emitBlock(Step.Block block) {
    exits.put(block.exit(), new Label());
    Label start = mark();
    emit(block.body());
    if (block.repeats()) {
      goTo(start);
    }
    mark(label(block.exit()));
  }

  /** The handler is declared after the body, so that an inner try is listed, and tried, first. */
  private void emitTry(Step.Try attempt) {
    Label start = mark();
    emit(attempt.body());
    Label end = mark();
    Label past = new Label();
    goTo(past);
    Type caught = getType(attempt.caught().type());
    catchException(start, end, caught);
    int thrown = newLocal(caught);
    storeLocal(thrown);
    if (attempt.caught().fieldName == null) {
      locals.put(attempt.caught(), thrown);
    } else {
      store(attempt.caught(), () -> loadLocal(thrown));
    }
    emit(attempt.handler());
    mark(past);
  }

  private void emitDelegate(Step.Delegate call) {
    loadThis();
    invokeVirtual(owner, new Method(call.method(), "()I"));
    int taken = newLocal(Type.INT_TYPE);
    storeLocal(taken);
    for (int i = 0; i < call.exits().size(); i++) {
      loadLocal(taken);
      push(i + 1);
      ifICmp(EQ, label(call.exits().get(i)));
    }
  }

  private Label label(Code.Exit exit) {
    return requireNonNull(exits.get(exit));
  }
}
