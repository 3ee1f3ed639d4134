package io.millrace.runtime.function.aggregate;

import io.millrace.runtime.value.ValueException;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * A sum of longs in two words: the sum as it wraps, and how many times 2^64 it is short of the true
 * one. So only a result can overflow, and the second word is rarely touched.
 */
final class WideSum {
  static final int WORDS = 2;

  private WideSum() {}

  static void add(long[] words, int at, long value) {
    long before = words[at];
    long after = before + value;
    words[at] = after;
    if (((before ^ after) & (value ^ after)) < 0) {
      words[at + 1] += value < 0 ? -1 : 1;
    }
  }

  static void subtract(long[] words, int at, long value) {
    long before = words[at];
    long after = before - value;
    words[at] = after;
    if (((before ^ value) & (before ^ after)) < 0) {
      words[at + 1] += value < 0 ? 1 : -1;
    }
  }

  static void merge(long[] words, int at, long[] other, int otherAt) {
    add(words, at, other[otherAt]);
    words[at + 1] += other[otherAt + 1];
  }

  static long toLong(long[] words, int at, String type) {
    if (words[at + 1] != 0) {
      throw new ValueException("the sum is outside the range of " + type);
    }
    return words[at];
  }

  static double toDouble(long[] words, int at) {
    return words[at + 1] == 0 ? (double) words[at] : toBigInteger(words, at).doubleValue();
  }

  static BigDecimal toDecimal(long[] words, int at, int scale) {
    return words[at + 1] == 0
        ? BigDecimal.valueOf(words[at], scale)
        : new BigDecimal(toBigInteger(words, at), scale);
  }

  private static BigInteger toBigInteger(long[] words, int at) {
    return BigInteger.valueOf(words[at + 1])
        .shiftLeft(Long.SIZE)
        .add(BigInteger.valueOf(words[at]));
  }
}
