package io.millrace.api;

import java.util.List;

/** What became of a deployment's rows. */
public record Account(List<StreamCounts> streams, List<QueryCounts> queries) {
  /** The rows of one stream: read = used + malformed + late. */
  public record StreamCounts(String name, long used, long malformed, long late) {
    /** Every row that came in. */
    public long read() {
      return used + malformed + late;
    }
  }

  /**
   * The rows of one query.
   *
   * @param failed rows on which one of its expressions failed
   * @param deadlinesLeft expiries that time has not reached
   */
  public record QueryCounts(String name, long written, long failed, long deadlinesLeft) {}

  /** The number of rejections of every kind. */
  public long rejected() {
    return streams.stream().mapToLong(stream -> stream.malformed() + stream.late()).sum()
        + queries.stream().mapToLong(QueryCounts::failed).sum();
  }
}
