package io.millrace.runtime.operator;

import static io.millrace.runtime.value.Ticks.NEVER;

import io.millrace.api.Ending;
import io.millrace.runtime.checkpoint.StateInput;
import io.millrace.runtime.checkpoint.StateOutput;
import io.millrace.runtime.row.Rows;
import io.millrace.runtime.state.Memory;
import io.millrace.runtime.value.Ticks;
import io.millrace.runtime.value.ValueException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A query's tree of operators, with one clock. Rows come in time order, and flow as far as they can
 * at once. All other work is a deadline: an expiry, a slide's boundary, or the end of an instant in
 * which something changed. So time costs one comparison a row while nothing is due.
 *
 * <p>What is there before the first instant, such as a table, flows at {@link Ticks#DAWN}.
 */
public abstract class Stage {
  /** Where results go. The row is valid only during the call. */
  public interface Outlet {
    void accept(long time, int sign, Rows rows, int slot);
  }

  /** What a stage is made with. Parameters and constants are boxed carriers, or types. */
  public record Context(
      List<Object> parameters,
      List<Object> constants,
      Memory memory,
      Outlet outlet,
      Failures failures) {}

  public final Memory memory;

  /** The open instant. */
  public long now = Ticks.DAWN;

  /**
   * The time of the row in hand, which {@link #pushAhead} gives; else that of a closing instant.
   */
  public long rowTime;

  /** The greatest time that {@link #pushAhead} has been given. */
  long greatest = Ticks.DAWN;

  final List<Operator> operators = new ArrayList<>();

  private final List<Operator> eager = new ArrayList<>();
  private final List<Object> parameters;
  private final List<Object> constants;
  Outlet outlet;
  final Failures failures;
  private long deadline = NEVER;
  private long sequence;
  private @Nullable Summary summary;

  protected Stage(Context context) {
    parameters = context.parameters();
    constants = context.constants();
    memory = context.memory();
    outlet = context.outlet();
    failures = context.failures();
  }

  /** Generated: carries a row of one of the inputs into the operators. */
  protected abstract void accept(int input, Rows rows, int slot, int sign);

  /** Generated: steps each operator, inputs first; returns their least deadline. */
  protected abstract long step(long now);

  /** Generated: fills in how many rows each step of the plan has given, and has failed on. */
  public abstract void readCounts(long[] rowsOut, long[] failures);

  public final void push(int input, long time, int sign, Rows rows, int slot) {
    closeBefore(time);
    now = time;
    accept(input, rows, slot, sign);
  }

  /**
   * Takes a row that is not before the watermark, and that other rows may yet come before. The
   * clock stays at the watermark.
   */
  public final void pushAhead(int input, long time, Rows rows, int slot) {
    rowTime = time;
    greatest = Math.max(greatest, time);
    accept(input, rows, slot, 1);
  }

  /** Says that rows do nothing but add to its first operator, which is a summary. */
  public final void startWithSummary() {
    summary = (Summary) operators.get(0);
  }

  /** Null unless it can copy another stage's totals in place of taking its rows. */
  public final @Nullable Summary summary() {
    return summary;
  }

  /** Says that an operator is not to wait for the end of an instant. Inputs come first. */
  public final void hasten(Operator operator) {
    eager.add(operator);
  }

  /** Gives early results: closes the instant so far. Generated code calls it after each row. */
  public final void flush() {
    for (int i = 0; i < eager.size(); i++) {
      eager.get(i).hurry();
    }
  }

  /** What is due next, such as "the window ending 2024-03-01T09:05:00Z"; null if nothing is. */
  public final @Nullable String due() {
    return firstDue(allOperators()).map(Due::what).orElse(null);
  }

  /** A deadline, and the words for it. */
  public record Due(long time, String what) {}

  /** What comes first of all that some operators have due. */
  public static Optional<Due> firstDue(List<Operator> operators) {
    return operators.stream()
        .filter(operator -> operator.deadline() != NEVER && operator.deadline() != Ticks.DAWN)
        .min(Comparator.comparingLong(Operator::deadline))
        .map(first -> new Due(first.deadline(), first.describeDeadline()));
  }

  /** Makes every instant before the watermark final. */
  public final void advance(long watermark) {
    closeBefore(watermark);
    now = Math.max(now, watermark);
  }

  private void closeBefore(long time) {
    while (deadline < time) {
      now = deadline;
      rowTime = now;
      deadline = step(now);
      failures.close();
    }
  }

  /** Ends the input, whose greatest time was {@code last}. */
  public void end(long last, Ending ending) {
    new LastInstants(this, failures).run(Math.max(last, now), ending);
    deadline = NEVER;
  }

  /** Until time passes this, only a row can change anything. */
  public final long deadline() {
    return deadline;
  }

  public final long deadlinesLeft() {
    return allOperators().stream().mapToLong(Operator::deadlinesLeft).sum();
  }

  public final Operator operator(int index) {
    return operators.get(index);
  }

  /** The operator, or the one of each shard. */
  public List<Operator> copiesOf(int index) {
    return List.of(operator(index));
  }

  protected List<Operator> allOperators() {
    return operators;
  }

  public final Object parameter(int index) {
    return parameters.get(index);
  }

  public final Object constant(int index) {
    return constants.get(index);
  }

  /** A number that is greater than all before it. */
  public final long nextInSequence() {
    return ++sequence;
  }

  public final void output(long time, Rows rows, int slot, int sign) {
    outlet.accept(time, sign, rows, slot);
  }

  /** An expression failed on a row; {@code row} is its hash. */
  public final void fail(
      ValueException cause, String expression, Failures.Origin origin, int sign, int row) {
    failures.add(now, cause.getMessage() + ", in " + expression, origin, sign, row);
    wake(now);
  }

  protected final void wake(long time) {
    if (time < deadline) {
      deadline = time;
    }
  }

  /** Told before it and its operators are saved. */
  public void prepareToSave() {}

  /** Writes what belongs to no operator. */
  public void save(StateOutput out) throws IOException {
    out.writeGreatest(now);
    out.writeGreatest(sequence);
    out.writeGreatest(greatest);
    failures.save(out);
  }

  public final void restore(StateInput in) throws IOException {
    now = in.readLong();
    rowTime = now;
    sequence = in.readLong();
    greatest = in.readLong();
    if (failures.restore(in)) {
      wake(now);
    }
  }
}
