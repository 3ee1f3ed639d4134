package io.millrace.benchmarks.peer;

import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Market;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * What the benchmark's thread shares with the one job of its JVM. Flink serialises sources and
 * sinks, so they can reach it only through a static field.
 */
final class FlinkLink {
  private static volatile @Nullable FlinkLink current;

  final Market market;
  final Checksum out;
  final AtomicLong secondsAllowed = new AtomicLong();
  final AtomicLongArray secondsReadByStream;
  final AtomicLong sinkWatermark = new AtomicLong(Long.MIN_VALUE);

  private FlinkLink(Market market, Checksum out) {
    this.market = market;
    this.out = out;
    secondsReadByStream = new AtomicLongArray(market.workload().streams());
  }

  static FlinkLink open(Market market, Checksum out) {
    current = new FlinkLink(market, out);
    return current();
  }

  static FlinkLink current() {
    return Objects.requireNonNull(current);
  }

  /** The seconds that every source has sent. */
  long secondsRead() {
    return Math.min(
        secondsReadByStream.get(0), secondsReadByStream.get(secondsReadByStream.length() - 1));
  }
}
