package io.millrace.benchmarks.hand;

/** Fibonacci hashing. */
final class Hashing {
  private Hashing() {}

  static int bucket(long key, int bits) {
    return (int) ((key * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - bits));
  }
}
