/** Reads and writes Kafka topics. */
@NullMarked
package io.millrace.connector.kafka;

import org.jspecify.annotations.NullMarked;
