package io.millrace.compiler.codegen;

import io.millrace.api.Type;
import io.millrace.compiler.bytecode.Code;
import io.millrace.compiler.bytecode.Term;
import io.millrace.runtime.value.Carrier;
import io.millrace.runtime.value.Order;

/** A SQL value in generated code. Both terms are cheap to repeat. A NULL's carrier is 0 or null. */
@SuppressWarnings("ReferenceEquality")
record Value(Type type, Term carrier, Term isNull) {
  static Value notNull(Type type, Term carrier) {
    return new Value(type, carrier, Term.FALSE);
  }

  static Value nullOf(Type type) {
    return new Value(type, Term.zeroOf(javaType(type)), Term.TRUE);
  }

  static Class<?> javaType(Type type) {
    return Carrier.of(type).javaType();
  }

  static Value ofWord(Type type, Term word, Term isNull) {
    return new Value(
        type,
        isReal(type)
            ? Term.call(Double.class, "longBitsToDouble", word).cast(javaType(type))
            : word.cast(javaType(type)),
        isNull);
  }

  /** From a long that sorts as the value does. */
  static Value ofKey(Type type, Term key) {
    return notNull(
        type, (isReal(type) ? Term.call(Order.class, "fromKey", key) : key).cast(javaType(type)));
  }

  /** From a boxed carrier, which is in a variable. */
  static Value ofBoxed(Type type, Term boxed, boolean nullable) {
    Class<?> java = javaType(type);
    Term isNull = nullable ? boxed.isNull() : Term.FALSE;
    return new Value(
        type,
        java.isPrimitive() ? isNull.choose(Term.zeroOf(java), boxed.unbox(java)) : boxed,
        isNull);
  }

  private static boolean isReal(Type type) {
    return type.equals(Type.DOUBLE) || type.equals(Type.FLOAT);
  }

  boolean isReal() {
    return isReal(type);
  }

  boolean isReference() {
    return Carrier.of(type) == Carrier.REFERENCE;
  }

  /** A canonical word is the same for equal values. */
  Term word(boolean canonical) {
    if (!isReal()) {
      return carrier.cast(long.class);
    }
    return canonical
        ? Term.call(Order.class, "canonicalBits", asDouble())
        : Term.call(Double.class, "doubleToRawLongBits", asDouble());
  }

  Term key() {
    return isReal() ? Term.call(Order.class, "key", asDouble()) : word(false);
  }

  Term asDouble() {
    return carrier.cast(double.class);
  }

  Term boxed() {
    return isReference() ? carrier.cast(Object.class) : isNull.choose(Term.NULL, carrier.box());
  }

  /** For a BOOLEAN. */
  Term isTrue() {
    return carrier;
  }

  Term isFalse() {
    return carrier.or(isNull).not();
  }

  Value kept(Code code) {
    Term kept = code.keep(carrier);
    return new Value(
        type, kept, isReference() && isNull != Term.FALSE ? kept.isNull() : code.keep(isNull));
  }
}
