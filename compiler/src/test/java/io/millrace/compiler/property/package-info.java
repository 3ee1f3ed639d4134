/**
 * Compares random queries over random inputs with a naive evaluator, which works out each window by
 * its definition at every instant and leaves the SQL to a real database.
 *
 * <p>{@code -Djqwik.tries.default=N} sets the number of cases, and {@code -Dmillrace.seed=N} draws
 * other ones.
 */
@NullMarked
package io.millrace.compiler.property;

import org.jspecify.annotations.NullMarked;
