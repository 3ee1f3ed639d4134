package io.millrace.benchmarks.workload;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The seeded input, held as columns. Its values repeat every 20 seconds, while time goes on. */
public final class Market {
  public static final int ROWS_PER_SECOND = 100_000;
  public static final int SYMBOLS = 1_000;
  public static final long MICROS_PER_SECOND = 1_000_000;
  private static final int MILLION = 1_000_000;
  private static final int SECONDS = 20;
  private static final int SIZE = SECONDS * ROWS_PER_SECOND;

  private final String[] names;
  private final char[][] letters;
  private final int[] symbols = new int[SIZE];
  private final double[] prices = new double[SIZE];
  private final int[] quantities = new int[SIZE];
  private final long[] accounts = new long[SIZE];
  private final long[] allAccounts;
  private final int @Nullable [] delays;
  private final Workload workload;
  private final Variant variant;
  private final boolean freshStrings;

  /**
   * Each symbol's price walks between 50 and 150, in steps of up to 0.5. Prices are not rounded to
   * cents, so every row that enters or leaves a window changes its mean. A join's accounts are
   * never skewed, since its output would grow with their square.
   */
  public Market(Workload workload, Variant variant) {
    this.workload = workload;
    this.variant = variant;
    freshStrings = variant == Variant.FRESH;
    boolean isSkewed = variant == Variant.SKEWED;
    names =
        IntStream.range(0, variant == Variant.MILLION ? MILLION : SYMBOLS)
            .mapToObj(s -> "S" + (1_000 + s))
            .toArray(String[]::new);
    letters = Arrays.stream(names).map(String::toCharArray).toArray(char[][]::new);
    SplittableRandom random = new SplittableRandom(42);
    double[] latest = random.doubles(names.length, 50, 150).toArray();
    allAccounts =
        random
            .longs(1_000_000_000, 10_000_000_000L)
            .distinct()
            .limit(variant == Variant.MILLION ? MILLION : workload.accounts())
            .toArray();
    for (int i = 0; i < SIZE; i++) {
      int symbol = pick(random, names.length, isSkewed);
      double step = random.nextDouble(-0.5, 0.5);
      latest[symbol] += Math.abs(latest[symbol] + step - 100) > 50 ? -step : step;
      symbols[i] = symbol;
      prices[i] = latest[symbol];
      quantities[i] = random.nextInt(1, 1_001);
      accounts[i] =
          allAccounts[pick(random, allAccounts.length, isSkewed && workload.streams() == 1)];
    }
    delays =
        variant == Variant.DISORDER
            ? random
                .ints(SIZE, -4_000, 1_000)
                .map(millis -> 1_000 * Math.max(0, millis + 1))
                .toArray()
            : null;
  }

  private static int pick(SplittableRandom random, int count, boolean isSkewed) {
    return isSkewed ? (int) Math.pow(count + 1, random.nextDouble()) - 1 : random.nextInt(count);
  }

  public Variant variant() {
    return variant;
  }

  public Workload workload() {
    return workload;
  }

  public Duration lateness() {
    return Duration.ofSeconds(delays == null ? 0 : 1);
  }

  public boolean freshStrings() {
    return freshStrings;
  }

  /** The index of the first row of a second, counted from 0. */
  public int firstRow(long second) {
    return (int) (second % SECONDS) * ROWS_PER_SECOND;
  }

  /** The row at an index, as a new object. */
  public Trade trade(int row, long ts) {
    String symbol = freshStrings ? new String(letters[symbols[row]]) : names[symbols[row]];
    return new Trade(
        delays == null ? ts : ts - delays[row],
        symbol,
        prices[row],
        quantities[row],
        accounts[row]);
  }

  /** The symbols, by their numbers. */
  public List<String> symbolNames() {
    return List.of(names);
  }

  /** The number of a row's symbol. */
  public int symbolNumber(int row) {
    return symbols[row];
  }

  public double price(int row) {
    return prices[row];
  }

  public int quantity(int row) {
    return quantities[row];
  }

  public long account(int row) {
    return accounts[row];
  }

  /** The first rule of each symbol passes about a quarter of its trades, and the others none. */
  public List<Rule> rules(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> new Rule(names[i % SYMBOLS], 100 + i % 50 + i / SYMBOLS * 50))
        .toList();
  }

  /** A fee for every account. */
  public List<Fee> fees() {
    return Arrays.stream(allAccounts).mapToObj(a -> new Fee(a, (1 + a % 50) / 1_000.0)).toList();
  }
}
