package io.millrace.api;

import java.util.List;
import java.util.stream.Stream;

/**
 * What became of a deployment's rows.
 *
 * @param streams its inputs
 * @param views its views that have a time of their own, whose rows its inputs have counted already
 */
public record Account(
    List<StreamCounts> streams, List<StreamCounts> views, List<QueryCounts> queries) {
  /**
   * The rows of one stream: read = used + malformed + late + ahead + dropped.
   *
   * @param late late rows, except under {@code ON LATE DROP} or {@code ADJUST}
   * @param ahead rows that {@code MAX AHEAD} or {@code MAX JUMP} kept out
   * @param dropped late rows under {@code ON LATE DROP}
   * @param adjusted those of the used rows that {@code ON LATE ADJUST} gave a new time
   */
  public record StreamCounts(
      String name, long used, long malformed, long late, long ahead, long dropped, long adjusted) {
    /** Every row that came in. */
    public long read() {
      return used + rejected() + dropped;
    }

    /** The rows that were neither used, nor dropped as declared. */
    public long rejected() {
      return malformed + late + ahead;
    }
  }

  /**
   * The rows of one query.
   *
   * @param failed rows on which one of its expressions failed
   * @param deadlinesLeft expiries that time has not reached
   */
  public record QueryCounts(String name, long written, long failed, long deadlinesLeft) {}

  /** The number of rejections of every kind, except those that {@code ON LATE DROP} asked for. */
  public long rejected() {
    return Stream.concat(streams.stream(), views.stream()).mapToLong(StreamCounts::rejected).sum()
        + queries.stream().mapToLong(QueryCounts::failed).sum();
  }
}
