package io.millrace.compiler.bytecode;

import static org.objectweb.asm.Type.getType;

import java.util.List;
import org.objectweb.asm.Label;

/** A boolean that is a jump, and is made a value only where one is needed. */
final class Condition extends Term {
  private static final int JUMP_BYTES = 12;

  private interface Jump {
    void emit(boolean when, Label target, Emitter out);
  }

  private final Jump jump;

  private Condition(List<Term> operands, int ownSize, Jump jump) {
    super(boolean.class, operands, ownSize, out -> {});
    this.jump = jump;
  }

  static Term compare(Term left, int mode, int opposite, Term right) {
    return new Condition(
        List.of(left, right),
        JUMP_BYTES,
        (when, target, out) -> {
          left.emit(out);
          right.emit(out);
          out.ifCmp(getType(left.type()), when ? mode : opposite, target);
        });
  }

  static Term not(Term operand) {
    return new Condition(
        List.of(operand), JUMP_BYTES, (when, target, out) -> operand.jumpIf(!when, target, out));
  }

  static Term either(Term first, Term second) {
    return new Condition(
        List.of(first, second),
        JUMP_BYTES,
        (when, target, out) -> {
          Label past = new Label();
          first.jumpIf(true, when ? target : past, out);
          second.jumpIf(when, target, out);
          out.mark(past);
        });
  }

  static Term choice(Term condition, Term yes, Term no) {
    Class<?> type = yes.type() == no.type() ? yes.type() : Object.class;
    return new Term(type, List.of(condition, yes, no), JUMP_BYTES, out -> {}) {
      @Override
      void emit(Emitter out) {
        out.branch(condition, () -> yes.emit(out), () -> no.emit(out));
      }
    };
  }

  @Override
  void jumpIf(boolean value, Label target, Emitter out) {
    jump.emit(value, target, out);
  }

  @Override
  void emit(Emitter out) {
    out.branch(this, () -> out.push(true), () -> out.push(false));
  }
}
