package io.millrace.api;

import java.time.Instant;

/**
 * A rejection that an engine remembers.
 *
 * @param number its place among all of the engine's, from 1
 * @param time when it was made, on the engine's clock
 * @param rejection with its detail and its raw row cut short, if they are long
 */
public record RecentRejection(long number, Instant time, Rejection rejection) {}
