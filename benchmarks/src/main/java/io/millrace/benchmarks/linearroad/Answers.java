package io.millrace.benchmarks.linearroad;

import io.millrace.benchmarks.workload.Checksum;

/** The checksums of the two queries, and a count that shows that some tolls were due. */
final class Answers {
  final Checksum tolls = new Checksum();
  final Checksum warnings = new Checksum();
  long charged;

  /** The speed is 0 where the segment has none. */
  void toll(int car, int segment, double speed, long toll) {
    tolls.add(car * 100L + segment, toll, speed);
    charged += toll;
  }

  void warning(int car, int segment, int miles) {
    warnings.add(car * 100L + segment, miles, 0);
  }

  boolean agreeWith(Answers other) {
    return tolls.agreesWith(other.tolls) && warnings.agreesWith(other.warnings);
  }

  @Override
  public String toString() {
    return "tolls " + tolls + ", warnings " + warnings + ", charged " + charged;
  }
}
