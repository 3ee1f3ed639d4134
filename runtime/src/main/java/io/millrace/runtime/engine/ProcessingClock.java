package io.millrace.runtime.engine;

import io.millrace.runtime.value.Ticks;
import java.time.InstantSource;

/**
 * Stamps rows on arrival. Stamps are two ticks apart or more, so that a row's instant and the next,
 * at which it leaves {@code [NOW]}, can be closed at once.
 */
final class ProcessingClock {
  static final int GAP = 2;

  private final InstantSource source;
  private final InstantSource forStatus;
  private long watermark = Ticks.DAWN;

  ProcessingClock(InstantSource source, InstantSource forStatus) {
    this.source = source;
    this.forStatus = forStatus;
  }

  long readForStatus() {
    return Ticks.of(forStatus.instant());
  }

  long read() {
    return Ticks.of(source.instant());
  }

  long stamp() {
    long stamp = Math.max(watermark, read());
    watermark = stamp + GAP;
    return stamp;
  }

  /** Makes the present instant final. */
  void tick() {
    watermark = Math.max(watermark, read() + 1);
  }

  /** No stamp will be below this. */
  long watermark() {
    return watermark;
  }

  void restore(long saved) {
    watermark = Math.max(watermark, saved);
  }
}
