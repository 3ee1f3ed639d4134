package io.millrace.benchmarks.hand;

import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Contender;
import io.millrace.benchmarks.workload.Embedded;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Trade;

/** Picks the loop of a case. */
public final class HandWritten {
  private HandWritten() {}

  /** Starts the market's case. */
  public static Contender start(Market market, Checksum out) {
    return switch (market.workload()) {
      case W1 -> filter(market, out);
      case W2 -> new SlicedAggregates(market, 1, out);
      case W3 -> new SlicedAggregates(market, 60, out);
      case W4 -> new RangeAggregates(market, out);
      case W5 -> new LastRowsMean(market, out);
      case W6 -> new WindowJoin(market, out);
      case W7 -> new VShapes(market, out);
      case W8 -> new TopTen(market, out);
      case W9 -> new AccountSessions(market, out);
      case W10 -> new Thresholds(market, out);
      case LOOKUP -> new Lookup(market, out);
      default -> throw new IllegalArgumentException("not written by hand: " + market.workload());
    };
  }

  private static Contender filter(Market market, Checksum out) {
    return new Embedded(market) {
      @Override
      protected void trade(Trade trade) {
        if (trade.qty() > 900) {
          out.add(trade.symbol(), trade.qty(), trade.price() * trade.qty());
        }
      }
    };
  }
}
