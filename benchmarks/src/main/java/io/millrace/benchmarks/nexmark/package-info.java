/** The Nexmark queries, on Millrace and on Flink SQL. */
@NullMarked
package io.millrace.benchmarks.nexmark;

import org.jspecify.annotations.NullMarked;
