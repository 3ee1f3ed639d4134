package io.millrace.api;

/**
 * How far a run has come.
 *
 * @param rows those that its sources have given, good or bad
 * @param share roughly how much is done, from 0 to 1; NaN if an input has no known size
 */
public record Progress(long rows, double share) {}
