package io.millrace.benchmarks.hand;

import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Embedded;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Trade;

/** W10: each symbol has one rule, so its threshold is looked up. */
final class Thresholds extends Embedded {
  private final Symbols symbols = new Symbols();
  private final double[] thresholds = new double[Market.SYMBOLS];
  private final Checksum out;

  Thresholds(Market market, Checksum out) {
    super(market);
    this.out = out;
    market
        .rules(Market.SYMBOLS)
        .forEach(rule -> thresholds[symbols.slot(rule.symbol())] = rule.above());
  }

  @Override
  protected void trade(Trade trade) {
    if (trade.price() > thresholds[symbols.slot(trade.symbol())]) {
      out.add(trade.symbol(), trade.qty(), trade.price());
    }
  }
}
