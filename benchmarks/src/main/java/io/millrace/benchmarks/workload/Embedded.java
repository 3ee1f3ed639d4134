package io.millrace.benchmarks.workload;

/**
 * A contender that is called on the benchmark's thread, with one new object a row.
 *
 * <p>Times start one step after zero. A peer's clock starts at the first row, and so do its
 * windows.
 */
public abstract class Embedded implements Contender {
  private final Market market;
  private final int rowsPerInstant;
  private final boolean hasOrders;
  private final long step;
  private long second;
  private long now;

  protected Embedded(Market market) {
    this.market = market;
    rowsPerInstant = market.workload().rowsPerInstant();
    hasOrders = market.workload().streams() == 2;
    step = rowsPerInstant * Market.MICROS_PER_SECOND / Market.ROWS_PER_SECOND;
    now = step;
  }

  protected abstract void trade(Trade trade);

  /** Takes a row of the second stream, in the cases that have one. */
  protected void order(Trade order) {
    throw new UnsupportedOperationException(market.workload() + " has no orders");
  }

  /** Moves the clock to the time of the next rows, for a side that does not take it from them. */
  protected void advance(long micros) {}

  /** The time of the next row, in microseconds. */
  protected final long now() {
    return now;
  }

  @Override
  public final void feedSecond() {
    int first = market.firstRow(second++);
    for (int row = first; row < first + Market.ROWS_PER_SECOND; row += rowsPerInstant) {
      feedInstant(row);
    }
  }

  private void feedInstant(int first) {
    for (int row = first; row < first + rowsPerInstant; row++) {
      feedRow(row);
    }
    now += step;
    advance(now);
  }

  /** Sends one row, at the present time. */
  public final void feedRow(int row) {
    if (hasOrders && row % 2 == 1) {
      order(market.trade(row, now));
    } else {
      trade(market.trade(row, now));
    }
  }

  @Override
  public void settle() {}
}
