package io.millrace.compiler.plan;

import java.util.List;

/** Each partition's rows that are among the greatest so far, by some measure. */
public record ValueWindow(Plan input, List<Symbol> partition, Measure measure)
    implements Plan.Unary {
  public sealed interface Measure {}

  /** The rows whose value is above the greatest floor. Neither is NULL. */
  public record Above(Symbol value, Symbol floor) implements Measure {
    @Override
    public String toString() {
      return value + " > max(" + floor + ")";
    }
  }

  public record Instants(Expr count) implements Measure {
    @Override
    public String toString() {
      return "INSTANTS " + count;
    }
  }

  @Override
  public Plan withInput(Plan other) {
    return new ValueWindow(other, partition, measure);
  }

  @Override
  public List<Symbol> reads() {
    return measure instanceof Above above
        ? Symbols.concat(partition, List.of(above.value, above.floor))
        : partition;
  }

  @Override
  public String describe() {
    return "Window [" + Clauses.partition(partition) + measure + "]";
  }
}
