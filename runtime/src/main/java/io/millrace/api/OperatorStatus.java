package io.millrace.api;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One operator of a running query's plan, with those that feed it. Rows count from the query's
 * start, retractions included.
 *
 * @param id its place in the plan, breadth first from the result, which is 0
 * @param description as {@code cql explain} gives it
 * @param stateBound what bounds its state; null if it keeps nothing
 * @param failures how often one of its expressions has failed on a row that entered
 * @param stateBytes an estimate
 * @param watermarkLag that of the slowest stream below it, which shows the branch that holds a
 *     query back; null if none has a watermark
 * @param latency how far the clock is past the time of what it has due, which will come out at
 *     least so late; null if nothing is due
 * @param due what it waits to do, such as "the window ending 2024-03-01T09:05:00Z"; null if it has
 *     nothing to do until a row comes
 */
public record OperatorStatus(
    int id,
    String description,
    @Nullable String stateBound,
    long rowsIn,
    long rowsOut,
    long failures,
    long stateBytes,
    @Nullable Duration watermarkLag,
    @Nullable Duration latency,
    @Nullable String due,
    List<OperatorStatus> inputs) {

  /** This operator and all below it, each before its inputs. */
  public Stream<OperatorStatus> all() {
    return Stream.concat(Stream.of(this), inputs.stream().flatMap(OperatorStatus::all));
  }
}
