/** Carries rows and the progress of time between tasks, and puts the rows in order again. */
@NullMarked
package io.millrace.flink.shuffle;

import org.jspecify.annotations.NullMarked;
