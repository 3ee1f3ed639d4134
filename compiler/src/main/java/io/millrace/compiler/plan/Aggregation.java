package io.millrace.compiler.plan;

import io.millrace.runtime.operator.Aggregation.Grouping;
import io.millrace.runtime.operator.Emit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An {@link Aggregate} with its algorithm, and with the HAVING and the projection that follow it.
 */
public record Aggregation(
    Plan input,
    List<Symbol> keys,
    List<AggregateCall> calls,
    Algorithm algorithm,
    Grouping grouping,
    Expr having,
    Map<Symbol, Expr> projection)
    implements Plan.Unary {

  public sealed interface Algorithm {}

  /**
   * One set of accumulators a group, which subtract if rows can leave.
   *
   * @param every unless null, the result is looked at only at multiples of this
   */
  public record Running(@Nullable Expr every) implements Algorithm {
    @Override
    public String toString() {
      return "running totals" + (every == null ? "" : ", evaluated every " + every);
    }
  }

  /** The input is a stream, and the time window is part of the algorithm. */
  public record Slices(Extent extent) implements Algorithm {
    @Override
    public String toString() {
      return "slices of [" + extent + "] on two stacks";
    }
  }

  /** A group's rows leave in order: when the input says, or else when there are too many. */
  public record Queues(@Nullable Expr limit) implements Algorithm {
    @Override
    public String toString() {
      return (limit == null ? "a queue" : "the last " + limit + " rows") + " on two stacks";
    }
  }

  /**
   * Reporting windows are part of the algorithm. The input is their stream; or, for totals that
   * subtract, the rows of the last window's length.
   *
   * @param anyOrder whether it takes rows as they come, and not in time order
   */
  public record Windows(
      Reporting.Windowing windowing, Symbol start, Symbol end, Emit emit, boolean anyOrder)
      implements Algorithm {
    @Override
    public String toString() {
      return windowing instanceof Reporting.Session
          ? "totals of each [" + windowing + "]"
          : "slices of [" + windowing + "] on two stacks" + (anyOrder ? ", in any order" : "");
    }
  }

  /** Whether each group has one set of accumulators, from which rows that leave are subtracted. */
  public boolean keepsRunningTotals() {
    return algorithm instanceof Running || (algorithm instanceof Windows && !Traits.grows(input));
  }

  public boolean takesAnyOrder() {
    return algorithm instanceof Windows windows && windows.anyOrder;
  }

  /** For the algorithm {@link Windows}. */
  public Aggregation inAnyOrder() {
    Windows windows = (Windows) algorithm;
    return by(new Windows(windows.windowing, windows.start, windows.end, windows.emit, true));
  }

  public Aggregation by(Algorithm other) {
    return new Aggregation(input, keys, calls, other, grouping, having, projection);
  }

  public Aggregation with(
      Grouping otherGrouping, Expr otherHaving, Map<Symbol, Expr> otherProjection) {
    return new Aggregation(
        input, keys, calls, algorithm, otherGrouping, otherHaving, otherProjection);
  }

  @Override
  public Plan withInput(Plan other) {
    return new Aggregation(other, keys, calls, algorithm, grouping, having, projection);
  }

  @Override
  public List<Symbol> outputs() {
    return List.copyOf(projection.keySet());
  }

  @Override
  public String describe() {
    return ("Aggregate " + Project.describe(projection)).strip()
        + Clauses.of("BY", keys)
        + Clauses.of("HAVING", Form.conjuncts(having))
        + (" using "
            + (algorithm instanceof Windows windows && keepsRunningTotals()
                ? "running totals for [" + windows.windowing + "]"
                : algorithm));
  }
}
