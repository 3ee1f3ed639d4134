package io.millrace.benchmarks;

import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Workload;
import java.util.Locale;
import org.openjdk.jmh.util.Statistics;

/**
 * What one side did on one case.
 *
 * @param rates rows a second, of each timed iteration
 * @param bytesPerRow allocated on the heap, the row's own object included
 */
record Measurement(
    Workload workload, Side side, Statistics rates, double bytesPerRow, Checksum checksum) {
  /** The median, in rows a second. */
  long rate() {
    return Math.round(rates.getPercentile(50));
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%-7s %-12s %7.2f M events/s (%.2f to %.2f) %7.1f bytes/row  checksum %s",
        workload,
        side.title(),
        rate() / 1e6,
        rates.getMin() / 1e6,
        rates.getMax() / 1e6,
        bytesPerRow,
        checksum);
  }
}
