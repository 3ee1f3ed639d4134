package io.millrace.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A result with its lifetime, from its start up to but not including its end.
 *
 * @param end null for a row that was still present at the end of input
 */
public record Interval<T>(Instant start, @Nullable Instant end, T row) {}
