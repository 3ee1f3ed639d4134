package io.millrace.benchmarks;

import io.millrace.benchmarks.hand.HandWritten;
import io.millrace.benchmarks.peer.Esper;
import io.millrace.benchmarks.peer.Flink;
import io.millrace.benchmarks.peer.FlinkSql;
import io.millrace.benchmarks.peer.MillraceOnFlink;
import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Contender;
import io.millrace.benchmarks.workload.Market;

/** Who runs a case. */
public enum Side {
  MILLRACE("Millrace"),
  ESPER("Esper"),
  FLINK("Flink"),
  HAND("hand-written"),
  /** These two run at parallelism 2, and only beside each other. */
  MILLRACE_ON_FLINK("on Flink"),
  FLINK_SQL("Flink SQL");

  private final String title;

  Side(String title) {
    this.title = title;
  }

  String title() {
    return title;
  }

  boolean isPeer() {
    return this == ESPER || this == FLINK;
  }

  boolean runs(Conditions conditions) {
    return this == MILLRACE
        || (conditions.variant().suitsEverySide()
            && (this != FLINK || Flink.runs(conditions.workload())));
  }

  Contender start(Conditions conditions, Market market, Checksum out) {
    return switch (this) {
      case MILLRACE -> new MillraceContender(conditions, market, out);
      case ESPER -> new Esper(market, out);
      case FLINK -> new Flink(market, out, new FlinkSql(), 1);
      case FLINK_SQL -> new Flink(market, out, new FlinkSql(), 2);
      case MILLRACE_ON_FLINK -> new Flink(market, out, new MillraceOnFlink(), 2);
      case HAND -> HandWritten.start(market, out);
    };
  }
}
