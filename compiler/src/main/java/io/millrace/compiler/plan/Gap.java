package io.millrace.compiler.plan;

import io.millrace.api.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a condition such as {@code b <= a + 5} says of two times or whole numbers: that {@code to}
 * is at most so far above {@code from}.
 */
public record Gap(Symbol from, Symbol to, long most) {
  private static final Set<Type> WHOLE =
      Set.of(Type.INT, Type.BIGINT, Type.TIMESTAMP, Type.INTERVAL);

  /** Those that hold wherever the condition does. */
  public static List<Gap> of(Expr condition) {
    return Form.conjuncts(condition).stream().flatMap(Gap::ofConjunct).toList();
  }

  private static Stream<Gap> ofConjunct(Expr conjunct) {
    if (conjunct instanceof Expr.Let let) {
      return of(let.body().substitute(Map.of(let.symbol(), let.value()))).stream();
    }
    List<Expr> sides = conjunct.operands();
    if (Form.is(conjunct, Form.Op.EQUAL)) {
      return Stream.concat(atMost(sides.get(0), sides.get(1)), atMost(sides.get(1), sides.get(0)));
    }
    return Form.is(conjunct, Form.Op.LESS) || Form.is(conjunct, Form.Op.AT_MOST)
        ? atMost(sides.get(0), sides.get(1))
        : Stream.of();
  }

  private static Stream<Gap> atMost(Expr low, Expr high) {
    Sum slack = new Sum();
    try {
      if (!slack.add(high, 1) || !slack.add(low, -1) || slack.times.size() != 2) {
        return Stream.of();
      }
    } catch (ArithmeticException beyondAllValues) {
      return Stream.of();
    }
    return slack
        .taken(1)
        .flatMap(from -> slack.taken(-1).map(to -> new Gap(from, to, slack.constant)));
  }

  /** Columns, each so many times, and a constant. */
  private static final class Sum {
    final Map<Symbol, Integer> times = new HashMap<>();
    long constant;

    /** False if the expression is no such sum. */
    boolean add(Expr expr, int sign) {
      if (!WHOLE.contains(expr.type())) {
        return false;
      }
      switch (expr) {
        case Expr.Constant(Type _, Number value) ->
            constant = Math.addExact(constant, Math.multiplyExact(value.longValue(), sign));
        case Expr.Ref ref -> times.merge(ref.symbol(), sign, Integer::sum);
        case Form cast when cast.op() == Form.Op.CAST && cast.type().equals(Type.BIGINT) -> {
          Expr narrower = cast.operands().getFirst();
          return narrower.type().equals(Type.INT) && add(narrower, sign);
        }
        case Call call when Set.of("+", "-").contains(call.routine().name()) -> {
          return add(call.operands().get(0), sign)
              && add(call.operands().get(1), call.routine().name().equals("+") ? sign : -sign);
        }
        default -> {
          return false;
        }
      }
      return true;
    }

    Stream<Symbol> taken(int count) {
      return times.entrySet().stream()
          .filter(term -> term.getValue() == count)
          .map(Map.Entry::getKey);
    }
  }
}
