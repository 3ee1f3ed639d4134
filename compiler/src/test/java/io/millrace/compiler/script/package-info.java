/** Runs the {@code .cqltest} scripts of the compiler and the manual, and tests their runner. */
@NullMarked
package io.millrace.compiler.script;

import org.jspecify.annotations.NullMarked;
