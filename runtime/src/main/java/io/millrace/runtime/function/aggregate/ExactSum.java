package io.millrace.runtime.function.aggregate;

import static java.lang.Double.doubleToRawLongBits;

import io.millrace.api.Persistent;
import io.millrace.runtime.function.Sized;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A sum of doubles, and of products of two, with no rounding: a fixed-point number that has digits
 * only over the range of exponents that it has met. A change costs O(1). NaN and the infinities are
 * counted apart, so that they too can leave.
 */
class ExactSum implements Persistent, Sized {
  private static final int DIGIT_BITS = 32;
  private static final long DIGIT_MASK = (1L << DIGIT_BITS) - 1;
  private static final int FRACTION_BITS = 52;

  /** A digit has room for this many changes before its carry must be passed on. */
  private static final int MAX_PENDING = 1 << 29;

  private static final long[] NONE = {};

  /** Signed digits, the least first; the one at i counts units of 2^(32 (first + i)). */
  private long[] digits = NONE;

  private int first;
  private int pending;

  /** How many of the terms are infinite, by sign. NaN counts as both, since it is their sum. */
  private long positiveInfinities;

  private long negativeInfinities;

  /** Adds a value for a weight of 1, and takes it back for -1. */
  final void change(double value, int weight) {
    if (Double.isFinite(value)) {
      addScaled(significand(value) * weight, exponent(value));
    } else {
      positiveInfinities += value < 0 ? 0 : weight;
      negativeInfinities += value > 0 ? 0 : weight;
    }
  }

  final void changeProduct(double left, double right, int weight) {
    if (!Double.isFinite(left) || !Double.isFinite(right)) {
      change(Double.NaN, weight);
      return;
    }
    long a = significand(left) * weight;
    long b = significand(right);
    int exponent = exponent(left) + exponent(right);
    long low = a * b;
    addScaled(low, exponent);
    addScaled(Math.multiplyHigh(a, b) + (low >>> 63), exponent + Long.SIZE);
  }

  final boolean isFinite() {
    return positiveInfinities == 0 && negativeInfinities == 0;
  }

  /** The nearest double. */
  final double toDouble() {
    if (!isFinite()) {
      return (positiveInfinities > 0 ? Double.POSITIVE_INFINITY : 0)
          + (negativeInfinities > 0 ? Double.NEGATIVE_INFINITY : 0);
    }
    carry();
    int top = digits.length - 1;
    if (top < 0) {
      return 0;
    }
    long head = digits[top];
    while (top > 0 && head == (int) head) {
      head = (head << DIGIT_BITS) + digits[--top];
    }
    int exponent = (first + top) * DIGIT_BITS;
    if (top > 0) {
      // Fills the long, and sets its last bit if any below is set, so that one rounding is right.
      int spare = Long.numberOfLeadingZeros(head ^ (head >> 63)) - 1;
      long next = digits[--top] << spare;
      long rest = next & DIGIT_MASK;
      while (top > 0) {
        rest |= digits[--top];
      }
      head = (head << spare) | (next >>> DIGIT_BITS) | (rest == 0 ? 0 : 1);
      exponent -= spare;
    }
    return Math.scalb((double) head, exponent);
  }

  /** The sum of the finite terms. */
  final Dyadic toDyadic() {
    carry();
    ByteBuffer bytes = ByteBuffer.allocate(Math.max(1, digits.length * Integer.BYTES));
    for (int i = digits.length - 1; i >= 0; i--) {
      bytes.putInt((int) digits[i]);
    }
    return new Dyadic(new BigInteger(bytes.array()), first * DIGIT_BITS);
  }

  private static long significand(double value) {
    long bits = doubleToRawLongBits(value);
    long fraction = bits & ((1L << FRACTION_BITS) - 1);
    long magnitude =
        Math.abs(value) < Double.MIN_NORMAL ? fraction << 1 : fraction | (1L << FRACTION_BITS);
    return bits < 0 ? -magnitude : magnitude;
  }

  private static int exponent(double value) {
    return Math.getExponent(value) - FRACTION_BITS;
  }

  private void addScaled(long significand, int exponent) {
    if (significand == 0) {
      return;
    }
    int place = Math.floorDiv(exponent, DIGIT_BITS);
    int shift = Math.floorMod(exponent, DIGIT_BITS);
    if (place < first || place + 3 > first + digits.length) {
      cover(place, place + 3);
    }
    long upper = significand >> (DIGIT_BITS - shift);
    digits[place - first] += (significand << shift) & DIGIT_MASK;
    digits[place - first + 1] += upper & DIGIT_MASK;
    digits[place - first + 2] += upper >> DIGIT_BITS;
    if (++pending == MAX_PENDING) {
      carry();
    }
  }

  /** Leaves every digit an unsigned int, but for the last, which is a signed one. */
  private void carry() {
    pending = 0;
    for (int i = 0; i < digits.length; i++) {
      if (i == digits.length - 1) {
        if (digits[i] == (int) digits[i]) {
          return;
        }
        digits = Arrays.copyOf(digits, i + 2);
      }
      digits[i + 1] += digits[i] >> DIGIT_BITS;
      digits[i] &= DIGIT_MASK;
    }
  }

  private void cover(int from, int to) {
    if (digits.length == 0) {
      first = from;
    }
    int start = Math.min(first, from);
    long[] wider = new long[Math.max(first + digits.length, to) - start];
    System.arraycopy(digits, 0, wider, first - start, digits.length);
    digits = wider;
    first = start;
  }

  @Override
  public long estimatedBytes() {
    return 56 + (long) Long.BYTES * digits.length;
  }

  @Override
  public void save(DataOutput out) throws IOException {
    carry();
    out.writeLong(positiveInfinities);
    out.writeLong(negativeInfinities);
    out.writeShort(first);
    out.writeByte(digits.length);
    for (long digit : digits) {
      out.writeLong(digit);
    }
  }

  @Override
  public void restore(DataInput in) throws IOException {
    positiveInfinities = in.readLong();
    negativeInfinities = in.readLong();
    first = in.readShort();
    digits = new long[in.readUnsignedByte()];
    for (int i = 0; i < digits.length; i++) {
      digits[i] = in.readLong();
    }
  }
}
