package io.millrace.benchmarks.peer;

import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Market;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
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

  /** For each instance of each source. */
  final AtomicLongArray secondsRead;

  /** For each instance of the sink. */
  final AtomicLongArray watermarks;

  private FlinkLink(Market market, Checksum out, int parallelism) {
    this.market = market;
    this.out = out;
    secondsRead = new AtomicLongArray(market.workload().streams() * parallelism);
    watermarks = new AtomicLongArray(parallelism);
  }

  static FlinkLink open(Market market, Checksum out, int parallelism) {
    current = new FlinkLink(market, out, parallelism);
    return current();
  }

  static FlinkLink current() {
    return Objects.requireNonNull(current);
  }

  static long least(AtomicLongArray values) {
    return IntStream.range(0, values.length()).mapToLong(values::get).min().orElseThrow();
  }
}
