/** Times reading from Kafka beside reading the same JSON from a file. */
@NullMarked
package io.millrace.benchmarks.kafka;

import org.jspecify.annotations.NullMarked;
