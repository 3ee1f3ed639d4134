/** Runs {@code .cqltest} scripts, whose format is in docs/test-scripts.md. */
@NullMarked
package io.millrace.compiler.script;

import org.jspecify.annotations.NullMarked;
