package io.millrace.benchmarks.nexmark;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;

/**
 * The rate of the second half of a run, in events to a second of one core. It charges every Java
 * thread and the serial collector, but not the JIT, whose work a long run would not notice.
 */
final class Meter {
  /** The events that a source sends between calls of {@link #sent}. */
  static final int CHUNK = 1_000;

  private final int events;
  private volatile long start;
  private volatile long end;

  /** For a run of an even number of chunks. */
  Meter(int events) {
    this.events = events;
  }

  void sent(int soFar) {
    if (soFar == events / 2) {
      start = cpuNanos();
    } else if (soFar == events) {
      end = cpuNanos();
    }
  }

  long rate() {
    return Math.round(events * 0.5e9 / (end - start));
  }

  private static long cpuNanos() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long collecting =
        ManagementFactory.getGarbageCollectorMXBeans().stream()
            .mapToLong(GarbageCollectorMXBean::getCollectionTime)
            .sum();
    return Arrays.stream(threads.getAllThreadIds()).map(threads::getThreadCpuTime).sum()
        + collecting * 1_000_000;
  }
}
