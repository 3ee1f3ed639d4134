package io.millrace.compiler.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds to each row of a stream aggregates of its frame: itself and the rows before it in its
 * partition, up to so many in all, and up to so long ago.
 */
public record Over(
    Plan input,
    List<Symbol> partition,
    @Nullable Expr rows,
    Extent extent,
    List<AggregateCall> calls)
    implements Plan.Unary {

  @Override
  public Plan withInput(Plan other) {
    return new Over(other, partition, rows, extent, calls);
  }

  public Over with(List<AggregateCall> otherCalls) {
    return new Over(input, partition, rows, extent, otherCalls);
  }

  /** The columns that the frames hold. */
  @Override
  public List<Symbol> reads() {
    return Symbols.concat(
        partition, calls.stream().flatMap(call -> call.reads().stream()).toList());
  }

  @Override
  public List<Symbol> outputs() {
    return Symbols.concat(input.outputs(), calls.stream().map(AggregateCall::output).toList());
  }

  @Override
  public String describe() {
    return "Over "
        + Clauses.list(calls)
        + Clauses.of("PARTITION BY", partition)
        + (rows == null ? "" : " ROWS " + rows)
        + (extent.isBounded() ? " " + extent : "");
  }
}
