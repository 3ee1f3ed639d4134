package io.millrace.runtime.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the state of one or more aggregates, which share it where their arguments are the same.
 *
 * <p>It has a method {@code add}, whose parameters are the aggregate's, under the rules of {@link
 * ScalarFunction}: a row with a NULL that it does not take is skipped. {@code add} may be
 * overloaded, and never fails. It may have {@code remove}, which undoes an {@code add} exactly, and
 * {@code merge}, which adds the rows of another state that came later, leaves that state as it is,
 * and costs the same however many rows there were. Its results are {@link AggregateFunction}s.
 *
 * <p>A packed accumulator has words or references in a row, all zero at first. Its methods are
 * static, and begin with {@code long[] words, int at} if it has words and then {@code Object[]
 * refs, int refAt} if it has references, which point to immutable values; {@code merge} takes those
 * twice. Any other accumulator is a {@link io.millrace.api.Persistent} object with instance
 * methods.
 *
 * <p>Of the accumulators that offer an aggregate, the planner takes one that can do what the window
 * needs, and a packed one first.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Accumulator {
  int words() default 0;

  int refs() default 0;

  /**
   * Whether the order of rows matters. Then the planner supplies the last argument of {@code add}:
   * a key that sorts as the rows do.
   */
  boolean ordered() default false;
}
