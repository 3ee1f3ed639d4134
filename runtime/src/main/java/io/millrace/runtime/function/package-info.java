/** How functions and aggregates declare themselves to the compiler. */
@NullMarked
package io.millrace.runtime.function;

import org.jspecify.annotations.NullMarked;
