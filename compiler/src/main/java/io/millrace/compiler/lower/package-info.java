/**
 * Turns a logical plan into a physical one: picks each algorithm, and says what bounds its state.
 */
@NullMarked
package io.millrace.compiler.lower;

import org.jspecify.annotations.NullMarked;
