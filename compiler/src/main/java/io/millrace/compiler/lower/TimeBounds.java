package io.millrace.compiler.lower;

import io.millrace.api.Type;
import io.millrace.compiler.plan.Entries;
import io.millrace.compiler.plan.Expr;
import io.millrace.compiler.plan.Extent;
import io.millrace.compiler.plan.Form;
import io.millrace.compiler.plan.Gap;
import io.millrace.compiler.plan.Join;
import io.millrace.compiler.plan.Plan;
import io.millrace.compiler.plan.RangeWindow;
import io.millrace.compiler.plan.Symbol;
import io.millrace.compiler.plan.Traits;
import io.millrace.runtime.value.Ticks;
import java.util.stream.Stream;

/**
 * Lets a join of two streams forget the rows that its condition has put out of reach: with {@code
 * b.ts <= a.ts + d}, a row of a is needed for d.
 */
final class TimeBounds {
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
    Stream.concat(
            Stream.of(logical.condition()),
            logical.keys().stream()
                .map(key -> Form.test(Form.Op.EQUAL, key.left().ref(), key.right().ref())))
        .flatMap(condition -> Gap.of(condition).stream())
        .forEach(bounds::add);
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

  private void add(Gap gap) {
    if (isTime(join.left(), gap.from()) && isTime(join.right(), gap.to())) {
      keepLeft = Math.min(keepLeft, gap.most());
    } else if (isTime(join.right(), gap.from()) && isTime(join.left(), gap.to())) {
      keepRight = Math.min(keepRight, gap.most());
    }
  }

  private static boolean isTime(Plan side, Symbol column) {
    return column.type().equals(Type.TIMESTAMP)
        && side.outputs().contains(column)
        && Traits.isTime(side, column);
  }
}
