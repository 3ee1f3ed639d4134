/** Whole processes, from a file to a file of results. */
@NullMarked
package io.millrace.benchmarks.files;

import org.jspecify.annotations.NullMarked;
