package io.millrace.benchmarks.workload;

/** A row of the table of accounts. */
public record Fee(long account, double rate) {}
