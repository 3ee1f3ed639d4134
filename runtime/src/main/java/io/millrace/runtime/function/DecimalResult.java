package io.millrace.runtime.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The type of a BigDecimal result, which the caller rounds to it and checks. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface DecimalResult {
  Rule value();

  /** How precision and scale follow from those of the arguments; an integer counts as a DECIMAL. */
  enum Rule {
    /** Those of the first argument. */
    SAME,
    /** The scale of the first argument and one more digit. */
    ROUNDED,
    /** No scale. */
    WHOLE,
    /** Room for either argument and a carry. */
    ADDITION,
    PRODUCT,
    /** 38 digits, with a scale of 6 or more. */
    QUOTIENT,
    /** 38 digits, with the scale of the first argument. */
    TOTAL
  }
}
