package io.millrace.runtime.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a class that is made from text by its public constructor, such as a pattern. A parameter of
 * that class takes a VARCHAR, and each call site keeps the object while the text stays the same.
 * The constructor throws {@link io.millrace.runtime.value.ValueException} on bad text, which for a
 * literal is an error in the query.
 *
 * <p>Two other kinds of parameter take no argument: a {@link java.time.ZoneId} gets the program's
 * time zone, and an {@link io.millrace.api.Type} gets the type of the first argument.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Prepared {}
