/** The tolls and accident warnings of Linear Road, on Millrace and in plain Java. */
@NullMarked
package io.millrace.benchmarks.linearroad;

import org.jspecify.annotations.NullMarked;
