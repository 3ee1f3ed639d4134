/**
 * The built-in aggregates. Each has an accumulator that removes exactly, and most have a packed one
 * that merges.
 */
@NullMarked
package io.millrace.runtime.function.aggregate;

import org.jspecify.annotations.NullMarked;
