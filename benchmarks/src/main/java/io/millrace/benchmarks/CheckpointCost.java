package io.millrace.benchmarks;

import static java.util.Objects.requireNonNull;

import io.millrace.Millrace;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Input;
import io.millrace.api.Program;
import io.millrace.api.Query;
import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Workload;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;

/**
 * What checkpoints cost. Rates differ more between two JVMs than checkpoints make them differ, so
 * one JVM runs periods with and without a checkpoint in turn.
 */
public final class CheckpointCost {
  private static final Duration USUAL_PERIOD = Duration.ofSeconds(10);
  private static final Duration QUICK_PERIOD = Duration.ofSeconds(2);
  private static final int PAIRS = 3;
  private static final List<Integer> KEYS = List.of(1_000_000, 10_000_000);

  private static final String TOTALS =
      """
      CREATE STREAM trades (ts TIMESTAMP, account BIGINT NOT NULL, price DOUBLE NOT NULL) TIME BY ts;
      ISTREAM(SELECT account, COUNT(*) AS n, SUM(price) AS total FROM trades GROUP BY account)\
      """;

  record Sale(Instant ts, long account, double price) {}

  record Total(long account, long n, double total) {}

  private final Path folder;

  private CheckpointCost(Path folder) {
    this.folder = folder;
  }

  /** Takes the cases to run, and whether the sizes of state are to follow. */
  static void run(List<Workload> cases, boolean withKeys, boolean quick)
      throws IOException, InterruptedException {
    System.out.println("case\tevents/s without\twith\tMB\tmean pause ms\tlongest\tpercent of 10 s");
    for (Workload workload : cases) {
      System.out.println(
          Stopwatch.fork(
              CheckpointCost.class,
              workload.name(),
              (quick ? QUICK_PERIOD : USUAL_PERIOD).toString()));
    }
    if (withKeys) {
      System.out.println("keys\tMB\tpause ms\trestore ms");
      for (int keys : KEYS) {
        System.out.println(Stopwatch.fork(CheckpointCost.class, String.valueOf(keys)));
      }
    }
  }

  /** Takes a case and a period, or else a number of keys. */
  public static void main(String[] args) throws IOException {
    CheckpointCost cost = new CheckpointCost(Files.createTempDirectory("millrace-state"));
    try {
      System.out.println(
          args.length == 1
              ? cost.ofKeys(Integer.parseInt(args[0]))
              : cost.ofCase(Workload.valueOf(args[0]), Duration.parse(args[1])));
    } finally {
      for (File file : cost.files()) {
        Files.delete(file.toPath());
      }
      Files.delete(cost.folder);
    }
  }

  private List<File> files() {
    return List.of(requireNonNull(folder.toFile().listFiles()));
  }

  private double megabytes() {
    return files().stream().mapToLong(File::length).max().orElse(0) / 1e6;
  }

  private EngineOptions options() {
    return new EngineOptions().stateFolder(folder).threadConfined();
  }

  private String ofCase(Workload workload, Duration period) throws IOException {
    Conditions conditions = Conditions.plain(workload);
    try (MillraceContender side =
        new MillraceContender(conditions, conditions.market(), new Checksum(), options())) {
      side.feedChecked(workload);
      feedUntil(side, System.nanoTime() + QUICK_PERIOD.toNanos());
      double[] rates = new double[2];
      DoubleSummaryStatistics pauses = new DoubleSummaryStatistics();
      for (int turn = 0; turn < 2 * PAIRS; turn++) {
        long start = System.nanoTime();
        if (turn % 2 == 1) {
          pauses.accept(pause(side.engine));
        }
        long rows = feedUntil(side, start + period.toNanos());
        rates[turn % 2] += rows * 1e9 / (System.nanoTime() - start) / PAIRS;
      }
      return String.format(
          Locale.ROOT,
          "%s\t%.0f\t%.0f\t%.1f\t%.0f\t%.0f\t%.2f",
          workload,
          rates[0],
          rates[1],
          megabytes(),
          pauses.getAverage(),
          pauses.getMax(),
          100 * pauses.getAverage() / USUAL_PERIOD.toMillis());
    }
  }

  private static long feedUntil(MillraceContender side, long end) {
    long rows = 0;
    for (; System.nanoTime() < end; rows += Market.ROWS_PER_SECOND) {
      side.feedSecond();
    }
    return rows;
  }

  /** In milliseconds, up to when the checkpoint is on the disk. */
  private static double pause(Engine engine) throws IOException {
    long start = System.nanoTime();
    engine.checkpoint();
    return (System.nanoTime() - start) / 1e6;
  }

  /** Medians. A restore is from making the engine to a deployed query, which must know its keys. */
  private String ofKeys(int keys) throws IOException {
    Program program = Millrace.compile(TOTALS);
    double[] pauses = fill(program, keys);
    double[] restores = new double[PAIRS];
    for (int i = 0; i < PAIRS; i++) {
      System.gc();
      restores[i] = restore(program, keys - 1 - i, i);
    }
    Arrays.sort(pauses);
    Arrays.sort(restores);
    return String.format(
        Locale.ROOT,
        "%d\t%.0f\t%.0f\t%.0f",
        keys,
        megabytes(),
        pauses[PAIRS / 2],
        restores[PAIRS / 2]);
  }

  private double[] fill(Program program, int keys) throws IOException {
    try (Engine engine = Millrace.newEngine(options())) {
      engine.deploy(program);
      Input<Sale> sales = engine.input("trades", Sale.class);
      for (int key = 0; key < keys; key++) {
        sales.send(new Sale(Instant.ofEpochMilli(key / 100), accountOf(key), 1.5));
      }
      double[] pauses = new double[PAIRS];
      for (int i = 0; i < PAIRS; i++) {
        pauses[i] = pause(engine);
      }
      return pauses;
    }
  }

  private static long accountOf(int key) {
    return key * 0x9E3779B97F4A7C15L;
  }

  private double restore(Program program, int key, int round) {
    long start = System.nanoTime();
    try (Engine engine = Millrace.newEngine(options())) {
      Query query = engine.deploy(program).queries().get(0);
      double millis = (System.nanoTime() - start) / 1e6;
      List<Total> totals = new ArrayList<>();
      query.subscribe(Total.class, totals::add);
      Input<Sale> sales = engine.input("trades", Sale.class);
      Instant later = Instant.ofEpochSecond(1_000_000L + round);
      sales.send(new Sale(later, accountOf(key), 1));
      sales.advanceTo(later.plusNanos(1));
      if (!totals.contains(new Total(accountOf(key), 2, 2.5))) {
        throw new IllegalStateException("the restored query gave " + totals);
      }
      return millis;
    }
  }
}
