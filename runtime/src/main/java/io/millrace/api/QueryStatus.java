package io.millrace.api;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query at one moment.
 *
 * @param failure why it stopped, if it has failed
 * @param inputs the names of the streams that it reads directly
 * @param feeds the derived stream that its rows go to; null for a query that users can listen to
 * @param rowsIn those that its plan has read since it started; an index may keep back rows that its
 *     filter would drop
 * @param rowsOut its results, retractions included
 * @param rejected rows on which one of its expressions failed
 * @param stateBytes the estimate that is held against the limit of state
 * @param watermark the least of its inputs'; null if it has none yet, or has no event time
 * @param watermarkLag how far that is behind the engine's clock
 * @param latency null until it has given a result since its status was first read
 * @param waitsFor null unless it is running
 * @param plan the operator that gives its results; null once it has failed or been closed
 */
public record QueryStatus(
    String name,
    State state,
    @Nullable String failure,
    List<Column> columns,
    boolean isChangelog,
    List<String> inputs,
    @Nullable String feeds,
    long rowsIn,
    long rowsOut,
    long rejected,
    long stateBytes,
    @Nullable Instant watermark,
    @Nullable Duration watermarkLag,
    @Nullable Latency latency,
    @Nullable Wait waitsFor,
    @Nullable OperatorStatus plan) {

  /** Where a query is in its life. */
  public enum State {
    RUNNING,
    /** Its inputs have ended. */
    FINISHED,
    /** It was closed, or is paused with its state. */
    STOPPED,
    FAILED
  }

  /**
   * How long after their own time results came out, by the engine's clock. So that it costs nothing
   * while nobody looks, this is a sample: the first few results after a reading of the status.
   */
  public record Latency(Duration median, Duration max, int samples) {}
}
