package io.millrace.api;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stream, a relation or a table, at one moment.
 *
 * @param columns those that a sender fills
 * @param timeColumn the one that holds event time; null if none does
 * @param counts what became of the rows that came in
 * @param stateBytes an estimate for the rows that wait for the watermark, or that a relation holds
 * @param watermark null if it has none yet, or has no event time
 * @param watermarkLag how far the watermark is behind the engine's clock
 * @param latency how far the time of its newest row is behind the engine's clock
 * @param slowestProducer the one that holds the watermark back, if there are several
 * @param isIdle whether {@code IDLE AFTER} has given up waiting for it
 */
public record StreamStatus(
    String name,
    Kind kind,
    List<Column> columns,
    @Nullable String timeColumn,
    Account.StreamCounts counts,
    long stateBytes,
    @Nullable Instant watermark,
    @Nullable Duration watermarkLag,
    @Nullable Duration latency,
    @Nullable String slowestProducer,
    boolean isIdle,
    boolean hasEnded) {

  /** What was declared, or derived by a program. */
  public enum Kind {
    STREAM,
    RELATION,
    TABLE,
    /** What the engine feeds: a view with a time of its own, a SHIFT, or rejected_rows. */
    DERIVED
  }
}
