package io.millrace.benchmarks.nexmark;

import java.time.Instant;

/** What happens at the auction house. Prices are in cents, and {@code extra} is padding. */
public sealed interface Event {
  Instant ts();

  /** Someone joins. */
  record Person(
      long id,
      String name,
      String email,
      String credit_card,
      String city,
      String state,
      Instant ts,
      String extra)
      implements Event {}

  /** An item goes on sale. */
  record Auction(
      long id,
      String item,
      String description,
      long opening,
      long reserve,
      Instant ts,
      Instant expires,
      long seller,
      long category,
      String extra)
      implements Event {}

  /** An offer for an item. */
  record Bid(
      long auction, long bidder, long price, String channel, String url, Instant ts, String extra)
      implements Event {}

  /** A row of the side input, which is there before the first event. */
  record Label(long id, String label) {
    static final int COUNT = 10_000;

    static Label of(int id) {
      return new Label(id, "label " + id);
    }
  }
}
