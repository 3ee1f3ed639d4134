package io.millrace.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a query waits for.
 *
 * @param due what it will do next, such as "the window ending 2024-03-01T09:05:00Z"; null if it has
 *     nothing to do until a row comes
 * @param stream the input that is furthest behind
 * @param producer the one that holds that input back, if the input has {@code PER} or parts
 * @param watermark that input's; null if it has none yet, or has processing time
 */
public record Wait(
    String query,
    @Nullable String due,
    String stream,
    @Nullable String producer,
    @Nullable Instant watermark) {
  /** All of it, in one line. */
  @Override
  public String toString() {
    return query
        + ": "
        + (due == null ? "waits for rows of " : due + " waits for ")
        + stream
        + (producer == null ? "" : " (producer " + producer + ")")
        + (watermark == null ? "" : ", watermark " + watermark);
  }
}
