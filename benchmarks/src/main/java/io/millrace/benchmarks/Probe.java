package io.millrace.benchmarks;

import static io.millrace.benchmarks.Side.ESPER;
import static io.millrace.benchmarks.Side.HAND;

import io.millrace.Millrace;
import io.millrace.api.Engine;
import io.millrace.api.Input;
import io.millrace.api.Query;
import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Contender;
import io.millrace.benchmarks.workload.Embedded;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Trade;
import io.millrace.benchmarks.workload.Workload;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.IntToLongFunction;
import org.HdrHistogram.Histogram;

/** Measures other than throughput. Each runs in a JVM of its own, and prints one number. */
enum Probe {
  /** From text to running queries, in a JVM that has compiled nothing yet. */
  DEPLOY("ms to compile and deploy 1,000 rules", ESPER) {
    @Override
    double measure(Side side) {
      return millisToStart(side, Workload.W10);
    }
  },

  DEPLOY_MANY("ms to compile and deploy 100,000 rules") {
    @Override
    double measure(Side side) {
      return millisToStart(side, Workload.RULES_LARGE);
    }
  },

  HEAP("bytes of heap for each row that W4 holds", ESPER) {
    @Override
    double measure(Side side) {
      Conditions conditions = Conditions.plain(Workload.W4);
      Market market = conditions.market();
      try (Contender contender = side.start(conditions, market, new Checksum())) {
        long empty = liveBytes(MemoryType.HEAP);
        contender.feedChecked(Workload.W4);
        long rows = Workload.W4_RANGE_MICROS * Market.ROWS_PER_SECOND / Market.MICROS_PER_SECOND;
        return (double) (liveBytes(MemoryType.HEAP) - empty) / rows;
      }
    }
  },

  /** Each row is timed from when it was due, so that a pause counts against all that it delays. */
  LATENCY(
      "ns from when a row is due to its result, 99.9th percentile, W10 at 100,000 rows/s",
      ESPER,
      HAND) {
    @Override
    double measure(Side side) {
      return latency(side, true);
    }
  },
  CALL_LATENCY("the same, from when it is sent", ESPER, HAND) {
    @Override
    double measure(Side side) {
      return latency(side, false);
    }
  },

  REDEPLOY("bytes of heap and metaspace that a round of deploy and undeploy leaves, of 10,000") {
    @Override
    double measure(Side side) {
      try (Engine engine = Millrace.newEngine()) {
        Input<Trade> trades = engine.registerStream("trades", Trade.class);
        IntToLongFunction rounds =
            count -> {
              for (int round = 0; round < count; round++) {
                Query query =
                    engine.query("SELECT COUNT(*) FROM trades [ROWS " + (round + 1) + "]");
                trades.send(new Trade(round, "S", 1, 1, 1));
                query.close();
              }
              return liveBytes(MemoryType.HEAP) + liveBytes(MemoryType.NON_HEAP);
            };
        long warm = rounds.applyAsLong(2_000);
        return (rounds.applyAsLong(10_000) - warm) / 10_000.0;
      }
    }
  };

  private final String title;

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<Side> others;

  Probe(String title, Side... others) {
    this.title = title;
    this.others = List.of(others);
  }

  abstract double measure(Side side);

  /** The title, and the figures of Millrace, of Esper and of the hand-written loop. */
  String compare() throws IOException, InterruptedException {
    return String.join(
        "\t",
        title,
        fork(Side.MILLRACE),
        others.contains(ESPER) ? fork(ESPER) : "-",
        others.contains(HAND) ? fork(HAND) : "-");
  }

  private String fork(Side side) throws IOException, InterruptedException {
    return Stopwatch.fork(Probe.class, name(), side.name());
  }

  public static void main(String[] args) {
    System.out.printf(Locale.ROOT, "%.1f%n", valueOf(args[0]).measure(Side.valueOf(args[1])));
  }

  private static double latency(Side side, boolean fromWhenDue) {
    Conditions conditions = Conditions.plain(Workload.W10);
    Checksum out = new Checksum();
    Histogram latencies = new Histogram(3);
    try (Embedded contender = (Embedded) side.start(conditions, conditions.market(), out)) {
      contender.feedChecked(Workload.W10);
      for (int round = 0; round < 2; round++) {
        latencies.reset();
        long due = System.nanoTime();
        for (int row = 0; row < 5 * Market.ROWS_PER_SECOND; row++) {
          due += TimeUnit.SECONDS.toNanos(1) / Market.ROWS_PER_SECOND;
          long sent;
          do {
            sent = System.nanoTime();
          } while (sent < due);
          long before = out.rows();
          contender.feedRow(row);
          if (out.rows() > before) {
            latencies.recordValue(System.nanoTime() - (fromWhenDue ? due : sent));
          }
        }
      }
    }
    return (double) latencies.getValueAtPercentile(99.9);
  }

  private static double millisToStart(Side side, Workload workload) {
    Conditions conditions = Conditions.plain(workload);
    Market market = conditions.market();
    long start = System.nanoTime();
    try (var _ = side.start(conditions, market, new Checksum())) {
      return (System.nanoTime() - start) / 1e6;
    }
  }

  /** The JIT's code is left out. */
  private static long liveBytes(MemoryType type) {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == type && !pool.getName().startsWith("Code"))
        .mapToLong(pool ->
            Objects.requireNonNullElse(pool.getCollectionUsage(), pool.getUsage()).getUsed())
        .sum();
  }
}
