package io.millrace.compiler.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Drops the rows of a stream that a {@link Ranking} above is sure not to show.
 *
 * @param hop rows compete within each slice of these windows
 * @param extent or, without a hop, of this one; {@link Extent#NOW} has a slice for each instant
 */
public record Shortlist(
    Plan input,
    List<Symbol> partition,
    List<SortKey> order,
    Expr limit,
    Reporting.@Nullable Hop hop,
    Extent extent)
    implements Plan.Unary {
  @Override
  public Plan withInput(Plan other) {
    return new Shortlist(other, partition, order, limit, hop, extent);
  }

  @Override
  public List<Symbol> reads() {
    return Symbols.concat(partition, SortKey.symbols(order));
  }

  @Override
  public String describe() {
    return "Shortlist"
        + Clauses.of("PARTITION BY", partition)
        + Clauses.of("ORDER BY", order)
        + " LIMIT "
        + limit;
  }
}
