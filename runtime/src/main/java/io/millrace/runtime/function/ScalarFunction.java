package io.millrace.runtime.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a public static method a function of the built-in library. Methods of one name are
 * overloads, and the one that needs the least conversion is called.
 *
 * <p>Parameters and the result are primitives or their boxes, String, {@code byte[]}, BigDecimal,
 * Instant, LocalDate, Duration, List and Map; or a type variable, for any type; or as {@link
 * SqlType} says. The last parameter may be variadic. A NULL argument gives NULL without a call,
 * unless the parameter is a box or is {@code @Nullable}. A result of null is NULL.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface ScalarFunction {
  /** Its names, in lower case. */
  String[] value();

  /** One sentence for the list of functions; one of the overloads has it. */
  String doc() default "";

  /** Whether it has a result for all arguments, which lets the planner move it. */
  boolean neverFails() default false;
}
