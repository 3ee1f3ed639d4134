package io.millrace.benchmarks.workload;

/** Asks for the trades of a symbol above a price. */
public record Rule(String symbol, double above) {}
