package io.millrace.benchmarks.workload;

/**
 * A row of either stream.
 *
 * @param ts in microseconds
 */
public record Trade(long ts, String symbol, double price, int qty, long account) {}
