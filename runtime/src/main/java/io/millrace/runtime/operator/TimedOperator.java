package io.millrace.runtime.operator;

import io.millrace.api.Ending;

/** An operator whose rows come and go with time. */
public abstract class TimedOperator extends RowSource {
  protected final Lifetime lifetime;

  protected TimedOperator(Stage stage, Lifetime lifetime) {
    super(stage);
    this.lifetime = lifetime;
  }

  /** Whether a row that arrives now will ever be in the window. Others are not passed in. */
  public final boolean admits() {
    return lifetime.admits(stage.now);
  }

  @Override
  protected void end(long last, Ending ending) {
    if (lifetime.stops()) {
      stopAt(last, lifetime.slide(), ending);
    }
  }
}
