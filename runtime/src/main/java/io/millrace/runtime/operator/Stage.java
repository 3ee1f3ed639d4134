package io.millrace.runtime.operator;

import static io.millrace.runtime.value.Ticks.NEVER;

import io.millrace.api.Ending;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.value.Ticks;
import io.millrace.runtime.value.ValueException;
import java.util.ArrayList;
import java.util.List;

/**
 * A tree of operators with one clock. Rows come in time order, and flow as far as they can at once.
 * All other work is a deadline: an expiry, a slide's boundary, or the end of an instant in which
 * something changed. So time costs one comparison a row while nothing is due.
 */
public abstract class Stage {
  /** Where a stage's results go. The row is valid only during the call. */
  public interface Outlet {
    void accept(long time, int sign, Rows rows, int slot);
  }

  /**
   * An expression failed on a row.
   *
   * @param onArrivingRow whether that is the input row in hand, not one that was stored or made
   */
  public record Failure(long time, String detail, boolean onArrivingRow) {}

  /** What a stage is made with. The parameters are at slot 0. */
  public record Context(Rows parameters, Memory memory, Outlet outlet) {}

  public final Rows parameters;

  /** The open instant. */
  public long now = Ticks.DAWN;

  final Memory memory;
  private final Outlet outlet;
  private final List<Operator> operators = new ArrayList<>();
  private final List<Failure> failures = new ArrayList<>();
  private long deadline = NEVER;

  protected Stage(Context context) {
    parameters = context.parameters();
    memory = context.memory();
    outlet = context.outlet();
  }

  /** Carries a row of the input into the operators. */
  protected abstract void accept(Rows rows, int slot);

  /** Calls {@link Operator#step} on each operator, inputs first; returns their least deadline. */
  protected abstract long step(long now);

  public final void push(long time, Rows rows, int slot) {
    advance(time);
    now = time;
    accept(rows, slot);
  }

  /** Closes every instant before the watermark at which something is due. */
  public final void advance(long watermark) {
    while (deadline < watermark) {
      now = deadline;
      deadline = step(now);
    }
  }

  /** Ends the input, whose greatest time was {@code last}. */
  public final void end(long last, Ending ending) {
    for (Operator operator : operators) {
      operator.end(Math.max(last, now), ending);
    }
    advance(NEVER);
  }

  public final long deadline() {
    return deadline;
  }

  public final List<Operator> operators() {
    return operators;
  }

  /** The failures that the caller has not yet reported and removed. */
  public final List<Failure> failures() {
    return failures;
  }

  public final void output(Rows rows, int slot, int sign) {
    outlet.accept(now, sign, rows, slot);
  }

  /** A row that fails on entering fails again on leaving, and is reported only the first time. */
  public final void fail(ValueException cause, int sign, String expression, boolean onArrivingRow) {
    if (sign > 0) {
      failures.add(new Failure(now, cause.getMessage() + ", in " + expression, onArrivingRow));
    }
  }

  final void wake(long time) {
    if (time < deadline) {
      deadline = time;
    }
  }
}
