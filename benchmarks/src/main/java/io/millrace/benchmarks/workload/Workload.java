package io.millrace.benchmarks.workload;

/** A case, and the shape of its input. Each side has its own wording of the query. */
public enum Workload {
  /** A filter and a projection. */
  W1(Times.SHARED, 20),
  /** Five aggregates by symbol, of each second. */
  W2(Times.SHARED, 20),
  /** The same aggregates of the last minute, each second. */
  W3(Times.SHARED, 65),
  /** The mean and the maximum by symbol of the last ten seconds, on every change. */
  W4(Times.UNIQUE, 13),
  /** The mean of each symbol's last 100 rows, on every row. */
  W5(Times.UNIQUE, 20),
  /** Trades and orders of one account that are less than a second apart. */
  W6(Times.SHARED, 10, 2, 100_000),
  /** A fall and a rise in a symbol's price, ended by the next fall. */
  W7(Times.SHARED, 20),
  /** The ten symbols of the greatest volume, of each second. */
  W8(Times.SHARED, 20),
  /** The number of trades in each session of an account, which a gap of two seconds ends. */
  W9(Times.SHARED, 20),
  /** A thousand queries, each for one symbol above one price. */
  W10(Times.SHARED, 20),
  /** Each trade with its account's fee, from a table. */
  LOOKUP(Times.SHARED, 20),

  AGGREGATE_SMALL(Times.UNIQUE, 20),
  AGGREGATE_LARGE(Times.UNIQUE, 20),
  /** The accounts grow with the window, so that a row finds as many partners in both. */
  JOIN_SMALL(Times.SHARED, 20, 2, 10_000),
  JOIN_LARGE(Times.SHARED, 20, 2, 1_000_000),
  TOP_SMALL(Times.SHARED, 20),
  TOP_LARGE(Times.SHARED, 20),
  /** W10 with a hundred times the rules, of which as many match. */
  RULES_LARGE(Times.SHARED, 1),
  /** Alerts on the volumes of each second, each with a threshold of its own. */
  ALERTS_SMALL(Times.SHARED, 5),
  ALERTS_LARGE(Times.SHARED, 5),
  /** A pattern that never matches, whose partial match grows with every row. */
  NO_MATCH_SMALL(Times.UNIQUE, 1),
  NO_MATCH_LARGE(Times.UNIQUE, 1);

  /**
   * The range of W4: half a step over ten seconds, so that no row leaves just as another comes.
   * Millrace would net the two changes, and Esper would not.
   */
  public static final long W4_RANGE_MICROS = 10_000_005;

  private enum Times {
    /** A hundred rows share each millisecond. */
    SHARED,
    /** Each row has an instant of its own, so netting saves no output. */
    UNIQUE
  }

  private final Times times;
  private final int checkedSeconds;
  private final int streams;
  private final int accounts;

  Workload(Times times, int checkedSeconds) {
    this(times, checkedSeconds, 1, 100_000);
  }

  Workload(Times times, int checkedSeconds, int streams, int accounts) {
    this.times = times;
    this.checkedSeconds = checkedSeconds;
    this.streams = streams;
    this.accounts = accounts;
  }

  /** How many rows share one time. */
  public int rowsPerInstant() {
    return times == Times.SHARED ? 100 : 1;
  }

  /** The seconds of input whose results are compared: enough to fill the window and move it. */
  public int checkedSeconds() {
    return checkedSeconds;
  }

  /** With two streams, every second row is an order and not a trade. */
  public int streams() {
    return streams;
  }

  /** The number of distinct accounts. */
  public int accounts() {
    return accounts;
  }
}
