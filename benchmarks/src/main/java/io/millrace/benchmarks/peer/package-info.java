/** Each case on Esper and on Flink SQL, in the fastest wording that we know. */
@NullMarked
package io.millrace.benchmarks.peer;

import org.jspecify.annotations.NullMarked;
