package io.millrace.compiler.plan;

import io.millrace.api.Type;
import io.millrace.runtime.value.Order;
import io.millrace.runtime.value.Ticks;

/** The range and the slide of a window by time, in ticks. Each is known when the query starts. */
public record Extent(Expr range, Expr slide) {
  public static final Expr TICK = new Expr.Constant(Type.INTERVAL, 1L);
  public static final Expr FOREVER = new Expr.Constant(Type.INTERVAL, Ticks.NEVER);
  public static final Extent NOW = new Extent(TICK, TICK);
  public static final Extent UNBOUNDED = new Extent(FOREVER, TICK);

  public boolean slides() {
    return !slide.equals(TICK);
  }

  public boolean isBounded() {
    return !range.equals(FOREVER);
  }

  /** Whether every row is sure to enter; a slide beyond the range skips some. */
  public boolean admitsAll() {
    return !slides()
        || !isBounded()
        || range.equals(slide)
        || (range instanceof Expr.Constant r
            && slide instanceof Expr.Constant s
            && Order.compare(r.value(), s.value()) > 0);
  }

  @Override
  public String toString() {
    return equals(NOW)
        ? "NOW"
        : "RANGE " + (isBounded() ? range : "UNBOUNDED") + (slides() ? " SLIDE " + slide : "");
  }
}
