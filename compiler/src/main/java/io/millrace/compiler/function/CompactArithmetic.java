package io.millrace.compiler.function;

import static java.util.Objects.requireNonNull;

import io.millrace.api.Type;
import io.millrace.compiler.plan.Call;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Routine;
import io.millrace.runtime.value.Decimals;
import java.util.List;
import java.util.Map;

/** Adds, subtracts and multiplies DECIMALs as longs, where the result's type shows that it fits. */
final class CompactArithmetic {
  private static final Map<String, String> METHODS =
      Map.of("+", "addDigits", "-", "subtractDigits", "*", "multiplyDigits");

  private CompactArithmetic() {}

  static Expr orElse(Call call, Coercions coercions) {
    String name = call.routine().name();
    Type type = call.type();
    if (!METHODS.containsKey(name)
        || type.kind() != Type.Kind.DECIMAL
        || !Decimals.isCompact(type)) {
      return call;
    }
    Signature signature =
        Overloads.intrinsic(requireNonNull(METHODS.get(name))).signatures().get(0);
    Routine.Passing digits = signature.parameters().get(0).passing();
    Routine routine =
        new Routine(
            name,
            signature.method(),
            List.of(digits, digits),
            digits,
            type,
            false,
            false,
            coercions.zone());
    return new Call(
        routine,
        call.operands().stream()
            .map(operand -> name.equals("*") ? operand : coercions.convert(operand, type))
            .toList());
  }
}
