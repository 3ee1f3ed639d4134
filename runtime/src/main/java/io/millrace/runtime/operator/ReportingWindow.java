package io.millrace.runtime.operator;

import io.millrace.runtime.value.Ticks;

/** An operator that gives rows together with the bounds of their window. */
public abstract class ReportingWindow extends RowSource {
  /** Of the row that is being emitted. */
  public long start;

  public long end;

  protected ReportingWindow(Stage stage) {
    super(stage);
  }

  static String ending(long end) {
    return "the window ending " + Ticks.toInstant(end);
  }

  /** Windows that end at this time or before are to show their rows. */
  protected final long horizon(Emit emit) {
    return switch (emit) {
      case FINAL -> Ticks.DAWN;
      case ON_TIME -> stage.greatest;
      case EARLY -> Ticks.NEVER;
    };
  }
}
