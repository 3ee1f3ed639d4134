package io.millrace.runtime.program;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query's physical plan in words, to show beside its counters.
 *
 * @param steps breadth first from the result, so the inputs of each follow those of the one before
 * @param stateful for each of the stage's operators, the place of its step
 */
public record PlanOutline(List<Step> steps, List<Integer> stateful) {
  /**
   * One operator of the plan.
   *
   * @param bound what bounds its state; null if it keeps nothing
   * @param inputs how many it has
   * @param stream the one that it scans, if it does
   */
  public record Step(String text, @Nullable String bound, int inputs, @Nullable String stream) {}
}
