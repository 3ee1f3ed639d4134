/** SQL values as Java holds them: their order, their limits, and time arithmetic. */
@NullMarked
package io.millrace.runtime.value;

import org.jspecify.annotations.NullMarked;
