package io.millrace.compiler.plan;

/**
 * Passes rows on, and tells the nearest RSTREAM or {@link Begin} above it when a window stirs: as a
 * window of this extent would, were it here. An unbounded one stirs with each row that passes.
 * Being a signal of its own, it lets filters move below the window.
 */
public record Watch(Plan input, Extent extent) implements Plan.Unary {
  /** Takes out the watches that would tell an operator above this plan. */
  public static Plan removeAll(Plan plan) {
    if (plan instanceof Watch watch) {
      return removeAll(watch.input instanceof Net net ? net.input() : watch.input);
    }
    return plan instanceof ToStream || plan instanceof Begin || plan instanceof Sample
        ? plan
        : plan.mapInputs(Watch::removeAll);
  }

  public boolean isTimed() {
    return !extent.equals(Extent.UNBOUNDED);
  }

  @Override
  public Plan withInput(Plan other) {
    return new Watch(other, extent);
  }

  @Override
  public String describe() {
    return isTimed() ? "Watch [" + extent + "]" : "Watch";
  }
}
