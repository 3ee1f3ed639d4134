package io.millrace.api;

import java.time.Instant;

/**
 * A result with its time and sign.
 *
 * @param isRetraction true for a changelog's {@code -} row
 */
public record Change<T>(Instant time, boolean isRetraction, T row) {}
