/** Finds the Java method behind a call, and the conversions that its arguments need. */
@NullMarked
package io.millrace.compiler.function;

import org.jspecify.annotations.NullMarked;
