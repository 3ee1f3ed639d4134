package io.millrace.compiler.function;

import io.millrace.api.Type;
import io.millrace.runtime.function.DecimalResult;
import java.util.List;

/** The precision and scale of results. */
final class DecimalRules {
  /** A quotient has as many places as it has room for, between these. */
  private static final int FEWEST_PLACES = 6;

  private static final int MOST_PLACES = 16;

  private DecimalRules() {}

  static Type apply(DecimalResult.Rule rule, List<Type> arguments) {
    Type first = arguments.get(0);
    Type second =
        arguments.size() > 1 && arguments.get(1).kind() == Type.Kind.DECIMAL
            ? arguments.get(1)
            : Type.decimal(1, 0);
    int whole = first.precision() - first.scale();
    int otherWhole = second.precision() - second.scale();
    return switch (rule) {
      case SAME -> first;
      case ROUNDED -> Coercions.decimal(whole + 1, first.scale());
      case WHOLE -> Coercions.decimal(whole + 1, 0);
      case ADDITION ->
          Coercions.decimal(
              Math.max(whole, otherWhole) + 1, Math.max(first.scale(), second.scale()));
      case PRODUCT ->
          Coercions.decimal(
              whole + otherWhole,
              limited(whole + otherWhole, first.scale() + second.scale(), arguments));
      case QUOTIENT ->
          Type.decimal(Type.MAX_PRECISION, limited(whole + second.scale(), MOST_PLACES, arguments));
      case TOTAL -> Type.decimal(Type.MAX_PRECISION, first.scale());
    };
  }

  /**
   * Gives up places for whole digits, but keeps the arguments' own, and 6 where they were wanted.
   */
  private static int limited(int whole, int wanted, List<Type> arguments) {
    int own = arguments.stream().mapToInt(Type::scale).max().orElse(0);
    return Math.max(own, Math.min(wanted, Math.max(FEWEST_PLACES, Type.MAX_PRECISION - whole)));
  }
}
