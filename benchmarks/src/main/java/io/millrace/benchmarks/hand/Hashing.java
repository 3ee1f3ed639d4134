package io.millrace.benchmarks.hand;

/** Fibonacci hashing. */
final class Hashing {
  private Hashing() {}

  static int bucket(long key, int bits) {
    return (int) ((key * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - bits));
  }

  /** The place of a key in an open-addressing table, in which 0 marks a free one. */
  static int place(long[] keys, long key, int bits) {
    int i = bucket(key, bits);
    while (keys[i] != key && keys[i] != 0) {
      i = (i + 1) & (keys.length - 1);
    }
    return i;
  }
}
