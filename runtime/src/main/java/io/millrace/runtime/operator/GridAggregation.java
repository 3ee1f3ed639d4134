package io.millrace.runtime.operator;

import io.millrace.runtime.operator.Aggregation.Grouping;
import io.millrace.runtime.operator.Aggregation.Shapes;

/** Aggregates TUMBLE and HOP without keeping rows, and gives each window's groups as a stream. */
public abstract class GridAggregation extends SliceAggregation {
  /** Of the window that is being evaluated. */
  public long start;

  public long end;
  private final Grid grid;

  protected GridAggregation(Stage stage, Shapes shapes, Grouping grouping, Grid grid) {
    super(stage, shapes, grouping, grid);
    this.grid = grid;
  }

  @Override
  protected final void atBoundary(long now) {
    start = grid.start(grid.first(now));
    end = now + 1;
    report();
  }

  @Override
  protected final String describeDeadline() {
    return ReportingWindow.ending(grid.end(grid.first(deadline())));
  }

  /** What it has given is final. */
  @Override
  protected final void revise() {}
}
