package io.millrace.compiler.codegen;

import io.millrace.api.Type;
import io.millrace.compiler.bytecode.Code;
import io.millrace.compiler.bytecode.Term;
import io.millrace.compiler.bytecode.Variable;
import org.jspecify.annotations.Nullable;

/** Variables for a value that branches of code decide. It is NULL until it is set. */
final class Result {
  private final Code code;
  private final Variable carrier;
  private final @Nullable Variable isNull;
  private final Value value;

  Result(Code code, Type type, boolean nullable) {
    this.code = code;
    Class<?> java = Value.javaType(type);
    carrier = code.declare(java, Term.zeroOf(java));
    isNull = nullable && java.isPrimitive() ? code.declare(Term.TRUE) : null;
    value =
        new Value(
            type, carrier, !nullable ? Term.FALSE : isNull == null ? carrier.isNull() : isNull);
  }

  void set(Value other) {
    code.assign(carrier, other.carrier());
    if (isNull != null) {
      code.assign(isNull, other.isNull());
    }
  }

  Value value() {
    return value;
  }
}
