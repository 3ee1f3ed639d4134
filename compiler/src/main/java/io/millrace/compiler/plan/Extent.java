package io.millrace.compiler.plan;

import io.millrace.api.Type;
import io.millrace.runtime.value.Order;
import io.millrace.runtime.value.Ticks;

/**
 * The range and the slide of a window by time, in ticks. Each is known when the query starts.
 *
 * @param stops whether its clock stops at the end of input
 */
public record Extent(Expr range, Expr slide, boolean stops) {
  public static final Expr TICK = new Expr.Constant(Type.INTERVAL, 1L);
  public static final Expr FOREVER = new Expr.Constant(Type.INTERVAL, Ticks.NEVER);
  public static final Extent NOW = new Extent(TICK, TICK);
  public static final Extent UNBOUNDED = new Extent(FOREVER, TICK);

  /** Holds the rows of a reporting window for its last tick. */
  public static final Extent REPORTED = new Extent(TICK, TICK, false);

  public Extent(Expr range, Expr slide) {
    this(range, slide, true);
  }

  public boolean isInstant() {
    return equals(NOW) || equals(REPORTED);
  }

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
    return isInstant()
        ? "NOW"
        : "RANGE " + (isBounded() ? range : "UNBOUNDED") + (slides() ? " SLIDE " + slide : "");
  }
}
