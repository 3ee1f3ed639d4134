package io.millrace.benchmarks;

import io.millrace.api.ColumnBatch;
import io.millrace.api.EngineOptions;
import io.millrace.api.Input;
import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Embedded;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Trade;
import io.millrace.benchmarks.workload.Workload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntToLongFunction;

/**
 * Times a case on one thread and in two shards, from column batches. Two copies of Millrace's
 * classes take turns in one JVM. Only the calls that send are timed, since all the work on a batch
 * is done by the time that its call returns.
 */
public final class ShardGain extends Embedded implements IntToLongFunction {
  static final List<Workload> CASES =
      List.of(
          Workload.W2,
          Workload.W3,
          Workload.W4,
          Workload.W5,
          Workload.W7,
          Workload.W8,
          Workload.W9);

  private static final List<Integer> BATCH_ROWS = List.of(100_000, 10_000, 1_000, 10);

  /** In a turn of a few milliseconds, the system may never move a shard to the idle core. */
  private static final int SECONDS_OF_A_TURN = 10;

  private static final long WARM_UP_NANOS = 4_000_000_000L;
  private static final long TIMED_NANOS = 2_000_000_000L;

  private final Checksum results = new Checksum();
  private final Input<ColumnBatch> trades;
  private Batcher batcher = new Batcher(BATCH_ROWS.getFirst(), this::send);
  private long nanos;

  /** Is called in each copy. */
  public ShardGain(String workload, int parallelism) {
    Conditions conditions = Conditions.plain(Workload.valueOf(workload));
    Market market = conditions.market();
    super(market);
    EngineOptions options = new EngineOptions().parallelism(parallelism);
    trades =
        new MillraceContender(conditions, market, results, options)
            .engine.input("trades", ColumnBatch.class);
    feedChecked(conditions.workload());
  }

  @Override
  protected void trade(Trade trade) {
    batcher.send(trade);
  }

  private void send(ColumnBatch batch) {
    long start = System.nanoTime();
    trades.send(batch);
    nanos += System.nanoTime() - start;
  }

  /** Takes one turn with batches of so many rows, and gives its nanoseconds. */
  @Override
  public long applyAsLong(int rows) {
    batcher = new Batcher(rows, this::send);
    nanos = 0;
    for (int second = 0; second < SECONDS_OF_A_TURN; second++) {
      feedSecond();
    }
    return nanos;
  }

  /** The checksum of its results. */
  @Override
  public String toString() {
    return results.toString();
  }

  /** Prints the lines of so many JVMs for each case. */
  static void print(List<Workload> cases, int trials) throws IOException, InterruptedException {
    for (Workload workload : cases) {
      for (int trial = 0; trial < trials; trial++) {
        System.out.println(Stopwatch.fork(ShardGain.class, workload.name()));
      }
    }
  }

  /** Prints a line for each size of batch, and fails if the results differ. */
  public static void main(String[] args) throws ReflectiveOperationException {
    IntToLongFunction single = (IntToLongFunction) new Copy().start(ShardGain.class, args[0], 1);
    IntToLongFunction sharded = (IntToLongFunction) new Copy().start(ShardGain.class, args[0], 2);
    takeTurns(single, sharded, BATCH_ROWS.getFirst(), WARM_UP_NANOS);
    for (int rows : BATCH_ROWS) {
      Rates rates = takeTurns(single, sharded, rows, TIMED_NANOS);
      System.out.printf(
          Locale.ROOT,
          "%s\t%d\t%.0f\t%.0f\t%.2f%n",
          args[0],
          rows,
          rates.single,
          rates.sharded,
          rates.sharded / rates.single);
    }
    if (!Checksum.parse(single.toString()).agreesWith(Checksum.parse(sharded.toString()))) {
      throw new IllegalStateException("the checksums differ: " + single + " and " + sharded);
    }
  }

  /** Rows a second, in each side's median turn. */
  private record Rates(double single, double sharded) {}

  private static Rates takeTurns(
      IntToLongFunction single, IntToLongFunction sharded, int rows, long nanos) {
    List<Long> singles = new ArrayList<>();
    List<Long> shardeds = new ArrayList<>();
    for (long start = System.nanoTime(); System.nanoTime() - start < nanos; ) {
      singles.add(single.applyAsLong(rows));
      shardeds.add(sharded.applyAsLong(rows));
    }
    return new Rates(medianRate(singles), medianRate(shardeds));
  }

  private static double medianRate(List<Long> turns) {
    turns.sort(null);
    return 1e9 * SECONDS_OF_A_TURN * Market.ROWS_PER_SECOND / turns.get(turns.size() / 2);
  }
}
