package io.millrace.compiler.function;

import static java.util.stream.Collectors.joining;

import io.millrace.api.Type;
import io.millrace.compiler.plan.Call;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Routine;
import io.millrace.compiler.plan.Routine.Mode;
import io.millrace.runtime.function.Intrinsics;
import io.millrace.runtime.function.ScalarFunction;
import io.millrace.runtime.value.ValueException;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The methods of one scalar function. */
public record Overloads(String name, List<Signature> signatures) {
  /** A built-in that is not in the list of functions. */
  public static Overloads intrinsic(String method) {
    return new Overloads(
        method,
        Stream.of(Intrinsics.class.getMethods())
            .filter(candidate -> candidate.getName().equals(method))
            .map(found -> Signature.of(found, 0, false))
            .toList());
  }

  /** Throws ValueException if no method fits, or a literal argument is wrong. */
  public Expr call(List<Expr> arguments, Coercions coercions) {
    Signature best = null;
    Signature.Match cheapest = null;
    for (Signature signature : signatures) {
      Signature.Match match = signature.match(arguments);
      if (match != null
          && (cheapest == null || rank(match, arguments) < rank(cheapest, arguments))) {
        best = signature;
        cheapest = match;
      }
    }
    if (best == null || cheapest == null) {
      throw mismatch(name, arguments, signatures);
    }
    List<Expr> converted = convert(arguments, cheapest, coercions);
    ScalarFunction declared = best.method().getAnnotation(ScalarFunction.class);
    boolean canFail = declared == null || !declared.neverFails();
    Routine routine = best.routine(name, cheapest, canFail, coercions.zone());
    checkLiterals(routine, converted);
    return CompactArithmetic.orElse(new Call(routine, converted), coercions);
  }

  /** Of equally good matches, one gives an untyped argument its neighbour's type, or a wide one. */
  static long rank(Signature.Match match, List<Expr> arguments) {
    int oddness = 0;
    for (int i = 0; i < arguments.size(); i++) {
      Type type = match.types().get(i);
      if (arguments.get(i) instanceof Expr.Untyped) {
        boolean hasNeighbour = Collections.frequency(match.types(), type) > 1;
        boolean isWide = type.equals(Type.DOUBLE) || type.equals(Type.VARCHAR);
        boolean isTime = type.equals(Type.TIMESTAMP) || type.equals(Type.DATE);
        oddness += (hasNeighbour && !isTime ? 0 : 3) + (isWide ? 0 : isTime ? 2 : 1);
      }
    }
    return (long) match.cost() * Coercions.NONE + oddness;
  }

  static List<Expr> convert(List<Expr> arguments, Signature.Match match, Coercions coercions) {
    return IntStream.range(0, arguments.size())
        .mapToObj(i -> coercions.convert(arguments.get(i), match.types().get(i)))
        .toList();
  }

  public static ValueException mismatch(String name, List<Expr> arguments, List<?> signatures) {
    List<String> types = arguments.stream().map(argument -> argument.type().toString()).toList();
    if (!Character.isLetter(name.charAt(0)) && types.size() == 2) {
      String advice =
          name.equals("+") && types.contains("VARCHAR") ? "; || joins text" : "; add a CAST";
      return new ValueException(
          "there is no " + types.get(0) + " " + name + " " + types.get(1) + advice);
    }
    return new ValueException(
        "%s does not take (%s); it takes %s"
            .formatted(
                name,
                String.join(", ", types),
                signatures.stream()
                    .map(each -> "(" + each + ")")
                    .distinct()
                    .collect(joining(" or "))));
  }

  private static void checkLiterals(Routine routine, List<Expr> arguments) {
    for (int i = 0; i < arguments.size(); i++) {
      if (routine.argument(i).mode() == Mode.PREPARED
          && arguments.get(i) instanceof Expr.Constant literal
          && literal.value() != null) {
        try {
          routine.argument(i).javaType().getConstructor(String.class).newInstance(literal.value());
        } catch (ReflectiveOperationException e) {
          throw e.getCause() instanceof ValueException wrong ? wrong : new IllegalStateException(e);
        }
      }
    }
  }
}
