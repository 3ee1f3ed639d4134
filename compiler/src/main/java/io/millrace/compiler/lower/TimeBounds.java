package io.millrace.compiler.lower;

import io.millrace.api.Type;
import io.millrace.compiler.plan.Call;
import io.millrace.compiler.plan.Entries;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Extent;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.RangeWindow;
import io.millrace.compiler.plan.Traits;
import io.millrace.runtime.value.Ticks;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lets a join of two streams forget the rows that its condition has put out of reach: with {@code
 * b.ts <= a.ts + d}, a row of a is needed for d.
 */
final class TimeBounds {
  /** A sum of the time of a left row, that of a right row, each so many times, and some ticks. */
  private record Linear(int left, int right, long ticks) {
    Linear plus(Linear other, int sign) {
      return new Linear(
          left + sign * other.left,
          right + sign * other.right,
          Math.addExact(ticks, Math.multiplyExact(sign, other.ticks)));
    }
  }

  private final Join join;
  private long keepLeft = Ticks.NEVER;
  private long keepRight = Ticks.NEVER;

  private TimeBounds(Join join) {
    this.join = join;
  }

  /** The logical join tells which columns are times. */
  static Plan forget(Join join, Join logical) {
    if (!Traits.grows(logical)) {
      return join;
    }
    TimeBounds bounds = new TimeBounds(logical);
    Form.conjuncts(logical.condition()).forEach(bounds::add);
    logical
        .keys()
        .forEach(key -> bounds.add(Form.test(Form.Op.EQUAL, key.left().ref(), key.right().ref())));
    return bounds.keepLeft == Ticks.NEVER && bounds.keepRight == Ticks.NEVER
        ? join
        : new Entries(
            join.with(
                window(join.left(), bounds.keepLeft, join.right()),
                window(join.right(), bounds.keepRight, join.left())));
  }

  /**
   * A row leaves as an instant closes, so it still meets the rows that arrive in that instant. If
   * the other side gives its own rows only as the instant closes, it must stay a tick longer.
   */
  private static Plan window(Plan stream, long ticks, Plan other) {
    if (ticks == Ticks.NEVER || Traits.overruns(stream)) {
      return stream;
    }
    long kept = Math.max(1, PhysicalQuery.needsOrder(other) ? ticks + 1 : ticks);
    return new RangeWindow(stream, new Extent(new Expr.Constant(Type.INTERVAL, kept), Extent.TICK));
  }

  private void add(Expr conjunct) {
    boolean isEquality = Form.is(conjunct, Form.Op.EQUAL);
    if (conjunct instanceof Expr.Let let) {
      Form.conjuncts(let.body().substitute(Map.of(let.symbol(), let.value()))).forEach(this::add);
    } else if (isEquality
        || Form.is(conjunct, Form.Op.LESS)
        || Form.is(conjunct, Form.Op.AT_MOST)) {
      atMost(conjunct.operands().get(0), conjunct.operands().get(1));
      if (isEquality) {
        atMost(conjunct.operands().get(1), conjunct.operands().get(0));
      }
    }
  }

  private void atMost(Expr low, Expr high) {
    try {
      Linear slack = combine(high, low, -1);
      if (slack != null && slack.left() == 1 && slack.right() == -1) {
        keepLeft = Math.min(keepLeft, slack.ticks());
      } else if (slack != null && slack.left() == -1 && slack.right() == 1) {
        keepRight = Math.min(keepRight, slack.ticks());
      }
    } catch (ArithmeticException beyondAllTime) {
      // Such a bound frees nothing.
    }
  }

  private @Nullable Linear combine(Expr first, Expr second, int sign) {
    Linear one = linear(first);
    Linear other = linear(second);
    return one == null || other == null ? null : one.plus(other, sign);
  }

  private @Nullable Linear linear(Expr expr) {
    if (expr instanceof Expr.Constant constant
        && constant.type().equals(Type.INTERVAL)
        && constant.value() instanceof Long ticks) {
      return new Linear(0, 0, ticks);
    } else if (expr instanceof Expr.Ref ref && ref.type().equals(Type.TIMESTAMP)) {
      boolean isLeft = join.left().outputs().contains(ref.symbol());
      return Traits.isTime(isLeft ? join.left() : join.right(), ref.symbol())
          ? new Linear(isLeft ? 1 : 0, isLeft ? 0 : 1, 0)
          : null;
    } else if (expr instanceof Call call
        && (call.routine().name().equals("+") || call.routine().name().equals("-"))) {
      return combine(
          call.operands().get(0),
          call.operands().get(1),
          call.routine().name().equals("+") ? 1 : -1);
    }
    return null;
  }
}
