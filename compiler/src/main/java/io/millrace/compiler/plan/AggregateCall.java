package io.millrace.compiler.plan;

import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate of a group's rows.
 *
 * @param ways the accumulators that can work it out, the preferred first
 * @param arguments the last is the order of the rows, if that matters
 * @param filter a BOOLEAN column that must be true of a row
 */
public record AggregateCall(
    Symbol output,
    List<Way> ways,
    List<Symbol> arguments,
    boolean distinct,
    @Nullable Symbol filter) {

  /**
   * An accumulator's methods for one aggregate. One with neither words nor references is an object.
   *
   * @param takesEmpty whether the result is asked for when no row was added
   */
  public record Way(
      Class<?> state,
      int words,
      int refs,
      Routine add,
      @Nullable Method remove,
      @Nullable Method merge,
      Routine result,
      boolean takesEmpty) {

    public boolean isPacked() {
      return words + refs > 0;
    }
  }

  public List<Symbol> reads() {
    return filter == null ? arguments : Symbols.concat(arguments, List.of(filter));
  }

  public boolean canFail() {
    return ways.get(0).result().canFail();
  }

  /** The way that was chosen, in a physical plan. */
  public Way way() {
    return ways.get(0);
  }

  public AggregateCall by(Way way) {
    return new AggregateCall(output, List.of(way), arguments, distinct, filter);
  }

  @Override
  public String toString() {
    return output.name();
  }
}
