package io.millrace.benchmarks.hand;

import io.millrace.benchmarks.workload.Embedded;
import io.millrace.benchmarks.workload.Market;

/** A loop that reports when each second ends. */
abstract class EachSecond extends Embedded {
  private long end = Market.MICROS_PER_SECOND;

  EachSecond(Market market) {
    super(market);
  }

  abstract void report();

  @Override
  protected final void advance(long micros) {
    if (micros > end) {
      end += Market.MICROS_PER_SECOND;
      report();
    }
  }
}
