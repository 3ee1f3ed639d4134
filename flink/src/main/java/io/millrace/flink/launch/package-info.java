/** Starts jobs: from a job jar, and from the command line on a cluster in this process. */
@NullMarked
package io.millrace.flink.launch;

import org.jspecify.annotations.NullMarked;
