package io.millrace.runtime.operator;

import io.millrace.runtime.value.Ticks;

/**
 * Aggregates HOP where totals cannot merge, as those of MEDIAN and DISTINCT cannot. Its input is
 * the rows of the last window's length, so a row is added and subtracted once, however many windows
 * it is in.
 */
public abstract class RunningGridAggregation extends RunningAggregation {
  /** Of the window that is being evaluated. */
  public long start;

  public long end;
  private final Grid grid;

  protected RunningGridAggregation(Stage stage, Shapes shapes, Grouping grouping, Grid grid) {
    super(stage, shapes, grouping, 1);
    this.grid = grid;
  }

  @Override
  void wakeAfterChange(boolean isEmptied) {
    if (deadline() == Ticks.NEVER) {
      wake(grid.enter(stage.now));
    }
  }

  @Override
  protected final long close(long now) {
    start = grid.start(grid.first(now));
    end = now + 1;
    report();
    return hasTouchedGroups() ? grid.enter(now + 1) : Ticks.NEVER;
  }

  @Override
  protected final String describeDeadline() {
    return ReportingWindow.ending(deadline() + 1);
  }

  /** What it has given is final. */
  @Override
  protected final void revise() {}
}
