package io.millrace.benchmarks;

import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Variant;
import io.millrace.benchmarks.workload.Workload;

/**
 * A case, and the conditions under which a side runs it.
 *
 * @param threadSafe whether Millrace takes its lock; the peers never do
 */
record Conditions(Workload workload, Variant variant, Way way, boolean threadSafe) {
  static Conditions plain(Workload workload) {
    return new Conditions(workload, Variant.PLAIN, Way.RECORDS, false);
  }

  Market market() {
    return new Market(workload, variant);
  }
}
