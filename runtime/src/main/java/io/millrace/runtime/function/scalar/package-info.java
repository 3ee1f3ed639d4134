/** The built-in operators and scalar functions. */
@NullMarked
package io.millrace.runtime.function.scalar;

import org.jspecify.annotations.NullMarked;
