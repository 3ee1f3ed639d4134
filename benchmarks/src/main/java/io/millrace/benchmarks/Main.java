package io.millrace.benchmarks;

import static java.util.Comparator.comparingLong;

import io.millrace.benchmarks.files.FileBenchmark;
import io.millrace.benchmarks.files.HttpBenchmark;
import io.millrace.benchmarks.files.Soak;
import io.millrace.benchmarks.kafka.KafkaBenchmark;
import io.millrace.benchmarks.linearroad.LinearRoad;
import io.millrace.benchmarks.nexmark.Nexmark;
import io.millrace.benchmarks.survey.Survey;
import io.millrace.benchmarks.workload.Variant;
import io.millrace.benchmarks.workload.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command behind {@code benchmarks/run}. */
@Command(
    name = "benchmarks/run",
    description = {
      "Prints a tab-separated line for each case: the case, Millrace's events/s, the fastest"
          + " peer's events/s, that peer's name, and the hand-written events/s.",
      "Fails if the sides' results differ."
    })
public final class Main implements Callable<Integer> {
  /** A query with a small window, and with one 100 times as large. */
  private record Scaling(String name, Workload small, Workload large) {}

  private static final List<Workload> CASES =
      List.copyOf(EnumSet.range(Workload.W1, Workload.LOOKUP));

  private static final List<Scaling> SCALINGS =
      List.of(
          new Scaling("aggregate", Workload.AGGREGATE_SMALL, Workload.AGGREGATE_LARGE),
          new Scaling("join", Workload.JOIN_SMALL, Workload.JOIN_LARGE),
          new Scaling("top-k", Workload.TOP_SMALL, Workload.TOP_LARGE),
          new Scaling("rules", Workload.W10, Workload.RULES_LARGE),
          new Scaling("alerts", Workload.ALERTS_SMALL, Workload.ALERTS_LARGE),
          new Scaling("pattern", Workload.NO_MATCH_SMALL, Workload.NO_MATCH_LARGE));

  @Option(
      names = "--nexmark",
      description =
          "In place of the cases, print Millrace's and Flink's events/s on the Nexmark queries, and their ratio.")
  private boolean nexmark;

  @Option(
      names = "--linear-road",
      description =
          "In place of the cases, print Millrace's and plain Java's reports/s on Linear Road.")
  private boolean linearRoad;

  @Parameters(
      paramLabel = "CASE",
      description = "W1 to W10 or LOOKUP, or Nexmark's q0 to q22; all by default.")
  private List<String> names = List.of();

  @Option(
      names = "--only",
      paramLabel = "SIDE",
      split = ",",
      description = "Run only these of millrace, esper, flink and hand.")
  private Set<Side> sides = EnumSet.range(Side.MILLRACE, Side.HAND);

  @Option(names = "--input", description = "plain, fresh, skewed, million, nulls or disorder.")
  private Variant variant = Variant.PLAIN;

  @Option(names = "--way", description = "Give Millrace records, maps, writer, batches or json.")
  private Way way = Way.RECORDS;

  @Option(
      names = "--http",
      description =
          "In place of the cases, time W2 on rows that are posted, beside the same from a file.")
  private boolean http;

  @Option(names = "--thread-safe", description = "Use Millrace's default engine, with its lock.")
  private boolean threadSafe;

  @Option(
      names = "--probes",
      description =
          "In place of the cases, print deployment time, heap and latency, for Millrace and Esper.")
  private boolean probes;

  @Option(
      names = "--scaling",
      description =
          "In place of the cases, print Millrace's nanoseconds a row with a window of 10,000 rows"
              + " and of 1,000,000, and their ratio.")
  private boolean scaling;

  @Option(
      names = "--disorder",
      description =
          "Print Millrace's nanoseconds a row with the rows in order, and with one in five up to a second late, and their ratio.")
  private boolean disorder;

  @Option(
      names = "--files",
      description = "In place of the cases, time whole processes that run W2 from a file.")
  private boolean files;

  @Option(
      names = "--kafka",
      description =
          "In place of the cases, print rows/s from a file and from Kafka on one core, and the heap under a slow sink.")
  private boolean kafka;

  @Option(
      names = "--counters",
      description =
          "Print Millrace's time with the operators' counters over that without: the mean of the trials, the least and the greatest.")
  private boolean counters;

  @Option(
      names = "--checkpoints",
      description =
          "Print what checkpoints cost W2 to W9; with no CASE, also pauses and restores for 1 and 10 million keys.")
  private boolean checkpoints;

  @Option(
      names = "--shards",
      description =
          "Print the rows of a batch, events/s on one thread and in two shards, and their ratio; W4 and W7 by default.")
  private boolean shards;

  @Option(
      names = "--survey",
      paramLabel = "java|command|http",
      description =
          "Print each feature's nanoseconds a row with 20,000 rows and with 200,000, and their ratio.")
  private Survey.@Nullable Through survey;

  @Option(
      names = "--flink",
      description =
          "Print Millrace's and Flink SQL's events/s on one Flink cluster at parallelism 2, and their ratio.")
  private boolean flink;

  @Option(
      names = "--soak",
      description = "Run a server in 256 MB for 20 minutes, and print its heap and its account.")
  private boolean soak;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  @Mixin private Stopwatch stopwatch = new Stopwatch();

  private Main() {}

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Main()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    boolean agreed = true;
    if (nexmark) {
      agreed = Nexmark.run(chosen(Nexmark.QUERIES), stopwatch.quick);
    } else if (survey != null) {
      Survey.run(survey, names);
    } else if (soak) {
      agreed = Soak.run(Duration.ofMinutes(stopwatch.isQuick() ? 4 : 20));
    } else if (http) {
      agreed = HttpBenchmark.run(stopwatch.isQuick());
    } else if (flink) {
      agreed = OnFlink.compare(chosen(OnFlink.CASES), stopwatch);
    } else if (linearRoad) {
      agreed = LinearRoad.run(stopwatch.quick);
    } else if (probes) {
      for (Probe probe : Probe.values()) {
        System.out.println(probe.compare());
      }
    } else if (files) {
      agreed = FileBenchmark.run(stopwatch.isQuick());
    } else if (kafka) {
      agreed = KafkaBenchmark.run(stopwatch.isQuick());
    } else if (checkpoints) {
      CheckpointCost.run(
          chosen(List.copyOf(EnumSet.range(Workload.W2, Workload.W9))),
          names.isEmpty(),
          stopwatch.isQuick());
    } else if (shards) {
      ShardGain.print(
          names.isEmpty() ? List.of(Workload.W4, Workload.W7) : chosen(ShardGain.CASES),
          stopwatch.isQuick() ? 1 : 3);
    } else if (scaling) {
      for (Scaling pair : SCALINGS) {
        printRatio(pair.name(), cost(pair.small(), variant), cost(pair.large(), variant));
      }
    } else if (counters) {
      for (Workload workload : chosen(CASES)) {
        CounterCost.print(workload, stopwatch.isQuick() ? 4 : 12);
      }
    } else if (disorder) {
      for (Workload workload : chosen(CASES)) {
        printRatio(
            workload.name(), cost(workload, Variant.PLAIN), cost(workload, Variant.DISORDER));
      }
    } else {
      for (Workload workload : chosen(CASES)) {
        agreed &= compare(workload);
      }
    }
    return agreed ? 0 : 1;
  }

  /** The cases that the command line names, or else all. */
  private <T> List<T> chosen(List<T> all) {
    List<T> chosen =
        all.stream()
            .filter(one -> names.stream().anyMatch(one.toString()::equalsIgnoreCase))
            .toList();
    if (chosen.size() < names.size()) {
      throw new ParameterException(
          new CommandLine(this), "the cases are " + all + ", not " + names);
    }
    return names.isEmpty() ? all : chosen;
  }

  /** Prints the case's line only if every side gave the same results. */
  private boolean compare(Workload workload) throws IOException, RunnerException {
    Conditions conditions = new Conditions(workload, variant, way, threadSafe);
    List<Measurement> all = new ArrayList<>();
    for (Side side : sides) {
      if (side.runs(conditions)) {
        all.add(stopwatch.measure(conditions, side));
      }
    }
    if (!all.stream().allMatch(one -> one.checksum().agreesWith(all.get(0).checksum()))) {
      System.err.println(workload + ": the checksums differ");
      return false;
    }
    Optional<Measurement> peer = fastest(all, Side::isPeer);
    System.out.println(
        String.join(
            "\t",
            workload.name(),
            rate(fastest(all, Side.MILLRACE::equals)),
            rate(peer),
            peer.map(one -> one.side().title()).orElse("-"),
            rate(fastest(all, Side.HAND::equals))));
    return true;
  }

  private static Optional<Measurement> fastest(List<Measurement> all, Predicate<Side> among) {
    return all.stream().filter(one -> among.test(one.side())).max(comparingLong(Measurement::rate));
  }

  private static String rate(Optional<Measurement> measurement) {
    return measurement.map(one -> String.valueOf(one.rate())).orElse("-");
  }

  /** Millrace's nanoseconds a row. */
  private double cost(Workload workload, Variant input) throws IOException, RunnerException {
    return 1e9
        / stopwatch.measure(new Conditions(workload, input, way, threadSafe), Side.MILLRACE).rate();
  }

  private static void printRatio(String name, double first, double second) {
    System.out.printf(Locale.ROOT, "%s\t%.1f\t%.1f\t%.2f%n", name, first, second, second / first);
  }
}
