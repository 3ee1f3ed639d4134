/**
 * Runs {@code .cqltest} scripts, from any test framework. {@link io.millrace.testing.ScriptCase} is
 * the whole API. The tests are in the compiler's module, which depends on this one for its own.
 */
@NullMarked
package io.millrace.testing;

import org.jspecify.annotations.NullMarked;
