package io.millrace.embedded;

import java.time.Instant;

/** The rows of these tests. */
public record Trade(Instant ts, String symbol, double price) {
  static Trade at(long second, String symbol, double price) {
    return new Trade(Instant.ofEpochSecond(second), symbol, price);
  }
}
