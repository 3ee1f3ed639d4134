package io.millrace.runtime.operator;

import io.millrace.runtime.value.Ticks;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Brings the stage of an edited query up to date. Operators that have no saved state are filled
 * from the present rows of those below them, and what comes out meanwhile is the query's present
 * result.
 */
public final class Rebuilding {
  private final Stage stage;
  private final List<Operator> empty = new ArrayList<>();
  private final List<Operator> replaying = new ArrayList<>();
  private final List<Operator> revised = new ArrayList<>();
  private final Map<Operator, Long> wakes = new LinkedHashMap<>();

  public Rebuilding(Stage stage) {
    this.stage = stage;
  }

  /** Inputs come first. Takes the deadline of the operator whose place it has taken. */
  public void fill(Operator operator, long deadline) {
    empty.add(operator);
    if (deadline == stage.now) {
      wakes.put(operator, deadline);
    }
  }

  public void replay(Operator operator) {
    replaying.add(operator);
  }

  /** For an aggregation whose HAVING or columns have changed. */
  public void revise(Operator operator, boolean knowsResults) {
    if (!knowsResults) {
      operator.reevaluate();
    }
    revised.add(operator);
  }

  /** Gives the result as of the last closed instant to an outlet that is not the query's. */
  public void catchUp(Runnable replayTables, Stage.Outlet present) {
    Stage.Outlet own = stage.outlet;
    stage.outlet = present;
    long now = stage.now;
    if (now != Ticks.DAWN) {
      stage.now = Ticks.DAWN;
      empty.forEach(Operator::settle);
      stage.now = now;
    }
    replayTables.run();
    replaying.forEach(Operator::replay);
    if (now != Ticks.DAWN) {
      empty.forEach(Operator::settle);
    }
    stage.outlet = own;
  }

  /** What remains takes effect in the open instant, as any other change would. */
  public void finish() {
    replaying.forEach(Operator::replayOpenInstant);
    revised.forEach(Operator::revise);
    wakes.forEach(Operator::wake);
  }
}
