package io.millrace.benchmarks;

import io.millrace.benchmarks.workload.Workload;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.openjdk.jmh.runner.RunnerException;

/** Millrace's operators beside Flink SQL's, on equal clusters with the same sources and sinks. */
final class OnFlink {
  static final List<Workload> CASES =
      List.of(Workload.W2, Workload.W3, Workload.W6, Workload.W7, Workload.W9);

  private OnFlink() {}

  /** False if the results of a case differ. */
  static boolean compare(List<Workload> cases, Stopwatch stopwatch)
      throws IOException, RunnerException {
    double logarithms = 0;
    for (Workload workload : cases) {
      Measurement ours = stopwatch.measure(Conditions.plain(workload), Side.MILLRACE_ON_FLINK);
      Measurement theirs = stopwatch.measure(Conditions.plain(workload), Side.FLINK_SQL);
      if (!ours.checksum().agreesWith(theirs.checksum())) {
        System.err.println(workload + ": the checksums differ");
        return false;
      }
      double ratio = (double) ours.rate() / theirs.rate();
      logarithms += Math.log(ratio);
      System.out.printf(
          Locale.ROOT, "%s\t%d\t%d\t%.1f%n", workload, ours.rate(), theirs.rate(), ratio);
    }
    System.out.printf(
        Locale.ROOT, "geometric mean\t-\t-\t%.1f%n", Math.exp(logarithms / cases.size()));
    return true;
  }
}
