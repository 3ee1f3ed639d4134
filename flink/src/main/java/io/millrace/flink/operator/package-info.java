/** The Flink operators: where a stream enters, where queries run, and where results leave. */
@NullMarked
package io.millrace.flink.operator;

import org.jspecify.annotations.NullMarked;
