package io.millrace.compiler.bytecode;

import static org.objectweb.asm.Type.getType;

import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.GeneratorAdapter;

/** A Java expression. It is evaluated at each place where it is used. */
@SuppressWarnings("ReferenceEquality")
public class Term {
  public static final Term TRUE = constant(boolean.class, out -> out.push(true));
  public static final Term FALSE = constant(boolean.class, out -> out.push(false));
  public static final Term NULL = constant(Object.class, out -> out.visitInsn(Opcodes.ACONST_NULL));
  public static final Term ZERO = constant(int.class, out -> out.push(0));
  public static final Term ONE = constant(int.class, out -> out.push(1));

  /** No instruction that is used here is longer, but for a jump. */
  static final int INSTRUCTION_BYTES = 4;

  final List<Term> operands;

  /** An upper bound on its bytes. */
  final int size;

  private final Class<?> type;
  private final Consumer<Emitter> instruction;

  /** Pushes the operands, then runs the instruction. */
  Term(Class<?> type, List<Term> operands, Consumer<Emitter> instruction) {
    this(type, operands, INSTRUCTION_BYTES, instruction);
  }

  Term(Class<?> type, List<Term> operands, int ownSize, Consumer<Emitter> instruction) {
    this.type = type;
    this.operands = operands;
    this.instruction = instruction;
    size = ownSize + operands.stream().mapToInt(operand -> operand.size).sum();
  }

  public final Class<?> type() {
    return type;
  }

  void emit(Emitter out) {
    operands.forEach(operand -> operand.emit(out));
    instruction.accept(out);
  }

  /** For a boolean: jumps if it has that value. */
  void jumpIf(boolean value, Label target, Emitter out) {
    emit(out);
    out.ifZCmp(value ? GeneratorAdapter.NE : GeneratorAdapter.EQ, target);
  }

  private static Term constant(Class<?> type, Consumer<Emitter> push) {
    return new Term(type, List.of(), push);
  }

  public static Term of(boolean value) {
    return value ? TRUE : FALSE;
  }

  public static Term of(int value) {
    return value == 0 ? ZERO : value == 1 ? ONE : constant(int.class, out -> out.push(value));
  }

  public static Term of(long value) {
    return constant(long.class, out -> out.push(value));
  }

  public static Term of(float value) {
    return constant(float.class, out -> out.push(value));
  }

  public static Term of(double value) {
    return constant(double.class, out -> out.push(value));
  }

  /** A class file holds 65,535 bytes of a string at most. */
  public static Term of(String value) {
    return constant(String.class, out -> out.push(value));
  }

  public static Term of(Class<?> value) {
    return constant(Class.class, out -> out.push(getType(value)));
  }

  public static Term of(Enum<?> value) {
    Class<?> owner = value.getDeclaringClass();
    return constant(owner, out -> out.getStatic(getType(owner), value.name(), getType(owner)));
  }

  /** What a new field of that type holds. */
  public static Term zeroOf(Class<?> type) {
    return !type.isPrimitive() ? NULL : type == boolean.class ? FALSE : ZERO.cast(type);
  }

  /** Converts a primitive, or checks the class of a reference. A boolean is 0 or 1. */
  public final Term cast(Class<?> to) {
    if (to == type) {
      return this;
    }
    return new Term(
        to,
        List.of(this),
        out -> {
          if (to.isPrimitive()) {
            out.cast(asNumber(type), asNumber(to));
          } else if (!to.isAssignableFrom(type)) {
            out.checkCast(getType(to));
          }
        });
  }

  private static org.objectweb.asm.Type asNumber(Class<?> type) {
    return getType(type == boolean.class ? int.class : type);
  }

  public final Term box() {
    return type.isPrimitive()
        ? new Term(Object.class, List.of(this), out -> out.valueOf(getType(type)))
        : this;
  }

  public final Term unbox(Class<?> to) {
    return to.isPrimitive()
        ? new Term(to, List.of(this), 2 * INSTRUCTION_BYTES, out -> out.unbox(getType(to)))
        : cast(to);
  }

  public final Term plus(Term other) {
    return other == ZERO ? this : this == ZERO ? other : math(GeneratorAdapter.ADD, other);
  }

  public final Term minus(Term other) {
    return math(GeneratorAdapter.SUB, other);
  }

  public final Term times(Term other) {
    return other == ONE || this == ZERO ? this : math(GeneratorAdapter.MUL, other);
  }

  public final Term bitAnd(Term other) {
    return math(GeneratorAdapter.AND, other);
  }

  public final Term bitOr(Term other) {
    return math(GeneratorAdapter.OR, other);
  }

  private Term math(int operator, Term other) {
    return new Term(type, List.of(this, other), out -> out.math(operator, asNumber(type)));
  }

  public final Term equalTo(Term other) {
    return Condition.compare(this, GeneratorAdapter.EQ, GeneratorAdapter.NE, other);
  }

  /** Not for doubles, whose NaN has no opposite comparison. */
  public final Term lessThan(Term other) {
    return Condition.compare(this, GeneratorAdapter.LT, GeneratorAdapter.GE, other);
  }

  public final Term isNull() {
    return this == NULL ? TRUE : equalTo(NULL);
  }

  public final Term not() {
    return this == TRUE ? FALSE : this == FALSE ? TRUE : Condition.not(this);
  }

  public final Term and(Term other) {
    if (this == FALSE || other == TRUE) {
      return this;
    }
    return this == TRUE ? other : Condition.not(not().or(other.not()));
  }

  public final Term or(Term other) {
    if (this == TRUE || other == FALSE) {
      return this;
    }
    return this == FALSE ? other : Condition.either(this, other);
  }

  /** {@code this ? yes : no}. */
  public final Term choose(Term yes, Term no) {
    return this == TRUE ? yes : this == FALSE ? no : Condition.choice(this, yes, no);
  }

  /** An element of an array. */
  public final Term at(Term index) {
    Class<?> element = type.componentType();
    return new Term(element, List.of(this, index), out -> out.arrayLoad(getType(element)));
  }

  /** An assignment to an element of an array. */
  public final Term setAt(Term index, Term value) {
    return new Term(
        void.class,
        List.of(this, index, value),
        out -> out.arrayStore(getType(type.componentType())));
  }

  public static Term newArray(Class<?> element, int length) {
    return new Term(
        element.arrayType(), List.of(of(length)), out -> out.newArray(getType(element)));
  }

  /** A public field. */
  public final Term field(String name) {
    return Members.field(this, name);
  }

  /** A call of the public method of that name that takes these arguments. */
  public final Term invoke(String name, Term... arguments) {
    List<Term> all = Stream.concat(Stream.of(this), Stream.of(arguments)).toList();
    return call(Members.method(type, name, List.of(arguments)), all);
  }

  /** A call of a static method. */
  public static Term call(Class<?> owner, String name, Term... arguments) {
    return call(Members.method(owner, name, List.of(arguments)), List.of(arguments));
  }

  /** The receiver, if there is one, is the first argument. */
  public static Term call(Method method, List<Term> arguments) {
    return Members.call(method, arguments);
  }

  public static Term construct(Class<?> type, Term... arguments) {
    return Members.construct(
        getType(type), type, Members.constructor(type, List.of(arguments)), List.of(arguments));
  }
}
