package io.millrace.flink.operator;

import io.millrace.runtime.value.Ticks;

/**
 * Between the two counts of time. Flink's watermark is the last millisecond that is over, and
 * Millrace's is the first nanosecond that is not.
 */
public final class Clocks {
  private static final long TICKS_A_MILLI = 1_000_000;

  private Clocks() {}

  /** Flink's timestamp for a time. */
  public static long millis(long ticks) {
    return Math.floorDiv(ticks, TICKS_A_MILLI);
  }

  /** Flink's watermark for one of Millrace's. */
  public static long toFlink(long watermark) {
    return watermark == Ticks.DAWN ? Long.MIN_VALUE : millis(watermark) - 1;
  }

  /** Millrace's watermark for one of Flink's; NEVER for the one that an input ends with. */
  static long fromFlink(long watermark) {
    return Ticks.times(Ticks.plus(watermark, 1), TICKS_A_MILLI);
  }
}
