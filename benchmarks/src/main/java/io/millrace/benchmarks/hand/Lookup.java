package io.millrace.benchmarks.hand;

import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Embedded;
import io.millrace.benchmarks.workload.Fee;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Trade;

/** The lookup: an open-addressing table of accounts. */
final class Lookup extends Embedded {
  private static final int BITS = 18;

  private final long[] accounts = new long[1 << BITS];
  private final double[] rates = new double[1 << BITS];
  private final Checksum out;

  Lookup(Market market, Checksum out) {
    super(market);
    this.out = out;
    for (Fee fee : market.fees()) {
      int i = Hashing.place(accounts, fee.account(), BITS);
      accounts[i] = fee.account();
      rates[i] = fee.rate();
    }
  }

  @Override
  protected void trade(Trade trade) {
    int i = Hashing.place(accounts, trade.account(), BITS);
    if (accounts[i] != 0) {
      out.add(trade.symbol(), trade.qty(), trade.price() * rates[i]);
    }
  }
}
