package io.millrace.compiler.plan;

import io.millrace.api.Type;
import io.millrace.runtime.operator.Emit;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;

/**
 * Gives each row of a stream once for each of its reporting windows, with that window's bounds: as
 * a stream at the window's last tick, or else early, as a relation that holds it up to the end.
 */
public record Reporting(
    Plan input, Windowing windowing, List<Symbol> partition, Symbol start, Symbol end, Emit emit)
    implements Plan.Unary {
  public sealed interface Windowing {}

  /** A count of a unit of the calendar, or else an INTERVAL, whose unit is NANOS. */
  public record Length(Expr count, ChronoUnit unit) {
    @Override
    public String toString() {
      return unit == ChronoUnit.NANOS ? count.toString() : count + " " + unit.name();
    }
  }

  public record Hop(Length size, Length every, Expr offset, String zone) implements Windowing {
    /** Whether every row is sure to be in some window. */
    public boolean admitsAll() {
      return size.equals(every)
          || (size.unit == every.unit && new Extent(size.count, every.count).admitsAll());
    }

    @Override
    public String toString() {
      return (size.equals(every) ? "TUMBLE " + size : "HOP " + size + " EVERY " + every)
          + (offset.equals(new Expr.Constant(Type.INTERVAL, 0L)) ? "" : " OFFSET " + offset)
          + (every.unit == ChronoUnit.NANOS ? "" : " ZONE '" + zone + "'");
    }
  }

  public record Session(Expr gap) implements Windowing {
    @Override
    public String toString() {
      return "SESSION " + gap;
    }
  }

  /** In place of the rows, each key that has been seen, for every window since. */
  public record Every(Hop hop) implements Windowing {
    @Override
    public String toString() {
      return hop + " INCLUDE EMPTY";
    }
  }

  /** The columns that tell one window from another. */
  public List<Symbol> key() {
    return Symbols.concat(List.of(start, end), partition);
  }

  /** The relation that holds each window's rows at least at its last tick, and not after it. */
  public Plan relation() {
    return emit == Emit.FINAL ? new RangeWindow(this, Extent.REPORTED) : this;
  }

  public boolean readsBounds(Expr expr) {
    return !Collections.disjoint(expr.symbols(), List.of(start, end));
  }

  @Override
  public Plan withInput(Plan other) {
    return new Reporting(other, windowing, partition, start, end, emit);
  }

  @Override
  public List<Symbol> outputs() {
    return Symbols.concat(
        windowing instanceof Every ? partition : input.outputs(), List.of(start, end));
  }

  @Override
  public List<Symbol> reads() {
    return partition;
  }

  @Override
  public String describe() {
    return "Window ["
        + Clauses.partition(partition)
        + windowing
        + "]"
        + (emit == Emit.FINAL ? "" : " EMIT " + emit.name().replace('_', ' '));
  }
}
