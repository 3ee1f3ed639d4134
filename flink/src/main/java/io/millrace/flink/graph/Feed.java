package io.millrace.flink.graph;

import io.millrace.flink.operator.Origin;
import org.apache.flink.streaming.api.datastream.DataStream;

/** The rows of one input: users' objects, or batches that an endpoint has read. */
public record Feed<T>(DataStream<T> rows, Origin origin) {}
