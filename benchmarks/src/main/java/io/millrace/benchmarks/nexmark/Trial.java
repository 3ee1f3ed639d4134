package io.millrace.benchmarks.nexmark;

import java.time.Duration;
import java.util.List;

/** A JVM that checks and times queries on one side, and prints a line for each. */
final class Trial {
  /** Twenty-five seconds of event time. */
  static final int CHECKED_EVENTS = 250_000;

  private Trial() {}

  /**
   * Takes the side, the events of a timed run, the seconds to spend on a query, and the queries.
   */
  public static void main(String[] args) throws Exception {
    int events = Integer.parseInt(args[1]);
    Duration budget = Duration.ofSeconds(Long.parseLong(args[2]));
    Runner runner = args[0].equals("flink") ? new FlinkRunner(events) : new MillraceRunner(events);
    for (String query : List.of(args).subList(3, args.length)) {
      Digest digest = runner.check(query, CHECKED_EVENTS);
      long deadline = System.nanoTime() + budget.toNanos();
      long best = 0;
      while (System.nanoTime() < deadline) {
        System.gc();
        Meter meter = new Meter(events);
        runner.time(query, meter);
        best = Math.max(best, meter.rate());
      }
      System.out.println(query + "\t" + best + "\t" + digest);
    }
    System.exit(0);
  }
}
