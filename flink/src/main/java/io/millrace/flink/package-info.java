/** Runs programs on Apache Flink. This package is the module's API, and the others are internal. */
@NullMarked
package io.millrace.flink;

import org.jspecify.annotations.NullMarked;
