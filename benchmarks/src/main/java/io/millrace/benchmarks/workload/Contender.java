package io.millrace.benchmarks.workload;

/** One side's running query. It folds every result into a {@link Checksum}. */
public interface Contender extends AutoCloseable {
  /** Sends the next second of input. */
  void feedSecond();

  /** Returns once every result of the input so far has been delivered. */
  void settle();

  @Override
  default void close() {}

  /** Sends the seconds whose results are compared, and waits for those. */
  default void feedChecked(Workload workload) {
    for (int second = 0; second < workload.checkedSeconds(); second++) {
      feedSecond();
    }
    settle();
  }
}
