package io.millrace.runtime.engine;

import io.millrace.api.QueryStatus.Latency;
import io.millrace.runtime.value.Ticks;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Holds a few results against the clock after each reading, and then stops listening. So rows pay
 * for latency only while somebody looks, and then only so many of them.
 */
final class LatencySample implements Results.Listener {
  private static final int SIZE = 32;

  private final Results results;
  private final ProcessingClock clock;
  private final long[] delays = new long[SIZE];
  private int taken;
  private boolean listens;
  private @Nullable Latency last;

  LatencySample(Results results, ProcessingClock clock) {
    this.results = results;
    this.clock = clock;
  }

  @Override
  public void accept(ResultRow row) {
    if (listens && row.timeNanos() != Ticks.DAWN) {
      delays[taken++] = Statuses.lag(row.timeNanos(), clock.readForStatus());
      if (taken == SIZE) {
        listens = false;
        results.remove(this);
      }
    }
  }

  /** The latest sample that is not empty. Begins the next. */
  @Nullable Latency read() {
    if (taken > 0) {
      Arrays.sort(delays, 0, taken);
      last =
          new Latency(
              Duration.ofNanos(delays[taken / 2]), Duration.ofNanos(delays[taken - 1]), taken);
      taken = 0;
    }
    if (!listens) {
      listens = true;
      results.addFromNow(this);
    }
    return last;
  }
}
