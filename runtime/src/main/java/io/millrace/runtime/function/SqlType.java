package io.millrace.runtime.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Says that a parameter, a result or a type argument is the carrier of another SQL type than its
 * Java type suggests, so that nothing is converted for the call.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE_USE)
public @interface SqlType {
  /**
   * One of:
   *
   * <ul>
   *   <li>{@code TIMESTAMP}, {@code INTERVAL} (nanoseconds) or {@code DATE} (days), on a long;
   *   <li>{@code VARBINARY}, on a String;
   *   <li>{@code DECIMAL}, on a long parameter: the digits of a DECIMAL of up to 18;
   *   <li>a capital letter, on a long: any type that takes one word, as a key that sorts as the
   *       value does. Like a Java type variable, one letter stands for one type.
   * </ul>
   */
  String value();
}
