package io.millrace.compiler.codegen;

import io.millrace.api.Type;
import io.millrace.api.Type.Kind;
import io.millrace.compiler.bytecode.Term;
import io.millrace.compiler.function.Coercions;
import io.millrace.runtime.function.Casts;
import io.millrace.runtime.value.Carrier;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** The casts between numbers that need no object. Each turns the 0 of a NULL into 0. */
final class NumberCasts {
  private NumberCasts() {}

  /** Null if the cast is not one of those. */
  static @Nullable Term primitive(Value value, Type to) {
    Type from = value.type();
    Term carrier = value.carrier();
    if (value.isReference() || Carrier.of(to) == Carrier.REFERENCE || !Coercions.isNumber(from)) {
      return null;
    } else if (to.kind() == Kind.DECIMAL) {
      return Casts.canFail(from, to)
          ? null
          : carrier.cast(long.class).times(Term.of(powerOfTen(to.scale() - from.scale())));
    } else if (from.kind() == Kind.DECIMAL) {
      Term unit = Term.of((double) powerOfTen(from.scale()));
      return to.equals(Type.DOUBLE)
          ? Term.call(Casts.class, "toDouble", carrier, Term.of(from.scale()), unit)
          : null;
    }
    Term whole =
        value.isReal()
            ? Term.call(Casts.class, "toLong", value.asDouble())
            : carrier.cast(long.class);
    return switch (to.kind()) {
      case DOUBLE -> value.asDouble();
      case BIGINT -> whole;
      case INT -> Term.call(Casts.class, "toInt", whole);
      default -> null;
    };
  }

  private static long powerOfTen(int exponent) {
    return BigInteger.TEN.pow(exponent).longValueExact();
  }
}
