package io.millrace.runtime.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a method of an {@link Accumulator} the result of an aggregate. It leaves the state as it
 * is, and may fail. After the state it may take a {@code long count} of the rows that were added,
 * which the planner keeps, and the {@link io.millrace.api.Type} of the first argument.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface AggregateFunction {
  /** Its names, in lower case. */
  String[] value();

  /** One sentence for the list of functions; one of the methods of a name has it. */
  String doc() default "";

  /** Whether it has a value for no rows. If not, that is NULL without a call. */
  boolean takesEmpty() default false;

  /** Whether it has a result for all rows. */
  boolean neverFails() default false;
}
