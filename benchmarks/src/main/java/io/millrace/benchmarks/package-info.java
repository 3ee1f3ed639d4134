/** Times Millrace, its peers and hand-written loops on the same work, each in a JVM of its own. */
@NullMarked
package io.millrace.benchmarks;

import org.jspecify.annotations.NullMarked;
