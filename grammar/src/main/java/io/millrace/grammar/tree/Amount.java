package io.millrace.grammar.tree;

import org.jspecify.annotations.Nullable;

/**
 * A count or a duration.
 *
 * @param value a number, a string or a parameter
 */
public record Amount(Span span, Expression value, @Nullable Name unit) {}
