/** Lays a program out as Flink operators. */
@NullMarked
package io.millrace.flink.graph;

import org.jspecify.annotations.NullMarked;
