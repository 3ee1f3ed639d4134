/** Each case written by hand, with fixed capacities, no NULLs and no late rows. */
@NullMarked
package io.millrace.benchmarks.hand;

import org.jspecify.annotations.NullMarked;
