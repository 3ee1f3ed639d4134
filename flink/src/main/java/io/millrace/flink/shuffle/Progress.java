package io.millrace.flink.shuffle;

import io.millrace.runtime.value.Ticks;

/**
 * How far one sender has come. It travels with the rows, because Flink's own watermarks count
 * milliseconds, do not tell the inputs of a union apart, and leap to infinity when an input ends.
 *
 * @param watermark no later row of this sender is below it
 * @param greatest the greatest time of any input row that it knows of
 */
public record Progress(int sender, int senders, long watermark, long greatest, State state) {
  /** Of rows that have no bearing on time. */
  public static final Progress NONE = new Progress(0, 1, Ticks.DAWN, Ticks.DAWN, State.ACTIVE);

  /** Only an active sender holds time back. Stored state depends on this order. */
  public enum State {
    ACTIVE,
    IDLE,
    ENDED
  }

  /** As a reader sees it that has no other sender. */
  public Progress alone() {
    return new Progress(0, 1, watermark, greatest, state);
  }
}
