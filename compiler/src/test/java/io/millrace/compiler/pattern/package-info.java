/**
 * Compares random MATCH_RECOGNIZE clauses over random inputs with a backtracking matcher, and
 * checks what bounds a pattern's state.
 *
 * <p>{@code -Djqwik.tries.default=N} sets the number of cases, and {@code -Dmillrace.seed=N} draws
 * other ones.
 */
@NullMarked
package io.millrace.compiler.pattern;

import org.jspecify.annotations.NullMarked;
