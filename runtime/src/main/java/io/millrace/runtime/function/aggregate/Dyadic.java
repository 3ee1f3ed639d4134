package io.millrace.runtime.function.aggregate;

import java.math.BigInteger;

/** An exact number: an integer times a power of two. */
record Dyadic(BigInteger units, int exponent) {
  static Dyadic of(long value) {
    return new Dyadic(BigInteger.valueOf(value), 0);
  }

  int signum() {
    return units.signum();
  }

  Dyadic times(long factor) {
    return times(of(factor));
  }

  Dyadic times(Dyadic other) {
    return new Dyadic(units.multiply(other.units), exponent + other.exponent);
  }

  Dyadic minus(Dyadic other) {
    int least = Math.min(exponent, other.exponent);
    return new Dyadic(
        units.shiftLeft(exponent - least).subtract(other.units.shiftLeft(other.exponent - least)),
        least);
  }

  /** The quotient, which depends only on the two values and overflows only if it must. */
  double over(Dyadic other) {
    return Math.scalb(head() / other.head(), headExponent() - other.headExponent());
  }

  /** The leading bits of the value, which is this times 2 to the {@link #headExponent}. */
  private double head() {
    return (double) units.shiftRight(units.bitLength() - 63).longValue();
  }

  private int headExponent() {
    return exponent + units.bitLength() - 63;
  }
}
