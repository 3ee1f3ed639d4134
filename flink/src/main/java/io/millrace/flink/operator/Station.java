package io.millrace.flink.operator;

import java.io.Serializable;
import java.util.List;

/**
 * What one operator runs, on how many shards, and how it is connected.
 *
 * @param isChained whether each instance reads one entrance alone, and has no state
 */
public record Station(
    Work.Recipe work, int shards, boolean isChained, List<Input> inputs, List<Route> routes)
    implements Serializable {
  /**
   * One of its inputs.
   *
   * @param isSorted whether its rows wait until all senders have passed them
   */
  public record Input(Hold hold, boolean isSorted) implements Serializable {}

  /** What an input holds back. */
  public enum Hold {
    /** Time, at its watermark. */
    TIME,
    /** All other rows, until it has ended. */
    EVERYTHING,
    NOTHING
  }
}
