package io.millrace.benchmarks.hand;

import io.millrace.benchmarks.workload.Checksum;
import io.millrace.benchmarks.workload.Embedded;
import io.millrace.benchmarks.workload.Market;
import io.millrace.benchmarks.workload.Trade;

/**
 * W9: an open-addressing table that never forgets an account, and a ring of the rows of the last
 * gap, each of which may turn out to be the last of its session.
 */
final class AccountSessions extends Embedded {
  private static final long GAP = 2 * Market.MICROS_PER_SECOND;
  private static final int BITS = 18;
  private static final int MASK = (1 << BITS) - 1;

  private final long[] accounts = new long[1 << BITS];
  private final long[] lastTimes = new long[1 << BITS];
  private final int[] counts = new int[1 << BITS];
  private final int[] ringPlaces = new int[1 << BITS];
  private final long[] ringTimes = new long[1 << BITS];
  private final Checksum out;
  private int head;
  private int tail;

  AccountSessions(Market market, Checksum out) {
    super(market);
    this.out = out;
  }

  @Override
  protected void trade(Trade trade) {
    int i = Hashing.place(accounts, trade.account(), BITS);
    accounts[i] = trade.account();
    lastTimes[i] = trade.ts();
    counts[i]++;
    ringPlaces[tail & MASK] = i;
    ringTimes[tail++ & MASK] = trade.ts();
  }

  @Override
  protected void advance(long micros) {
    for (; head != tail && ringTimes[head & MASK] + GAP <= micros; head++) {
      int i = ringPlaces[head & MASK];
      if (lastTimes[i] == ringTimes[head & MASK] && counts[i] > 0) {
        out.add(accounts[i], counts[i], 0);
        counts[i] = 0;
      }
    }
  }
}
