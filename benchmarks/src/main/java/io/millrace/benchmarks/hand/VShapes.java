package io.millrace.benchmarks.hand;

import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Embedded;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Trade;

/** W7: this pattern needs only its earliest partial match, so a symbol is in one of four phases. */
final class VShapes extends Embedded {
  private static final int IDLE = 0;
  private static final int AT_TOP = 1;
  private static final int FALLING = 2;
  private static final int RISING = 3;

  private final Symbols symbols = new Symbols();
  private final int[] phases = new int[Market.SYMBOLS];
  private final double[] tops = new double[Market.SYMBOLS];
  private final double[] bottoms = new double[Market.SYMBOLS];
  private final double[] latest = new double[Market.SYMBOLS];
  private final Checksum out;

  VShapes(Market market, Checksum out) {
    super(market);
    this.out = out;
  }

  @Override
  protected void trade(Trade trade) {
    int s = symbols.slot(trade.symbol());
    double before = latest[s];
    latest[s] = trade.price();
    boolean falls = phases[s] != IDLE && trade.price() < before;
    if (falls && phases[s] == RISING) {
      out.add(trade.symbol(), 0, tops[s] + bottoms[s] + before);
      phases[s] = IDLE;
    } else if (falls) {
      bottoms[s] = trade.price();
      phases[s] = FALLING;
    } else if (phases[s] >= FALLING && trade.price() > before) {
      phases[s] = RISING;
    } else {
      tops[s] = trade.price();
      phases[s] = AT_TOP;
    }
  }
}
