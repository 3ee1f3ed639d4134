package io.millrace.compiler.plan;

import io.millrace.runtime.operator.Ranking.Measure;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Ranks each partition's rows, and keeps those whose rank is within the limit.
 *
 * @param ties orders the rows that are peers in the order
 * @param rank null if the rank is not a column
 */
public record Ranking(
    Plan input,
    List<Symbol> partition,
    List<SortKey> order,
    List<Symbol> ties,
    Measure measure,
    @Nullable Expr limit,
    @Nullable Symbol rank)
    implements Plan.Unary {

  @Override
  public Plan withInput(Plan other) {
    return new Ranking(other, partition, order, ties, measure, limit, rank);
  }

  public Ranking with(@Nullable Expr otherLimit, @Nullable Symbol otherRank) {
    return new Ranking(input, partition, order, ties, measure, otherLimit, otherRank);
  }

  @Override
  public List<Symbol> outputs() {
    return rank == null ? input.outputs() : Symbols.concat(input.outputs(), List.of(rank));
  }

  @Override
  public List<Symbol> reads() {
    return Stream.of(partition, SortKey.symbols(order), ties).flatMap(List::stream).toList();
  }

  @Override
  public String describe() {
    return "Ranking "
        + measure
        + Clauses.of("PARTITION BY", partition)
        + Clauses.of("ORDER BY", order)
        + (limit == null ? "" : " LIMIT " + limit);
  }
}
