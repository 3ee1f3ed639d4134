package io.millrace.runtime.function.scalar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.runtime.value.Decimals;
import io.millrace.runtime.value.ValueException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.LongBinaryOperator;
import org.junit.jupiter.api.Test;

class NumbersTest {
  private static final long[] EDGES = {
    0, 1, -1, 2, -7, 3_037_000_500L, -3_037_000_500L, Long.MAX_VALUE, Long.MIN_VALUE
  };

  @Test
  void integersAreExactOrFail() {
    checkEdges(Arithmetic::add, BigInteger::add);
    checkEdges(Arithmetic::subtract, BigInteger::subtract);
    checkEdges(Arithmetic::multiply, BigInteger::multiply);
    checkEdges(Arithmetic::divide, BigInteger::divide);
    checkEdges(Arithmetic::remainder, BigInteger::remainder);
    checkEdges(MathFunctions::gcd, BigInteger::gcd);
  }

  @Test
  void aDoubleIsRoundedAsItIsWritten() {
    Random random = new Random(1);
    for (int i = 0; i < 50_000; i++) {
      BigDecimal written =
          BigDecimal.valueOf(
              random.nextLong() % (long) Math.pow(10, 1 + i % 15), random.nextInt(8));
      int places = random.nextInt(9) - 2;
      double x = Double.parseDouble(written.toString());
      assertThat(RoundingFunctions.round(x, places))
          .as("%s to %s", written, places)
          .isEqualTo(written.setScale(places, RoundingMode.HALF_UP).doubleValue());
    }
    assertThat(RoundingFunctions.round(0.49999999999999994)).isZero();
    assertThat(RoundingFunctions.round(-2.5)).isEqualTo(-3);
  }

  @Test
  void aQuotientIsRoundedOnce() {
    BigDecimal justBelowAHalf =
        DecimalArithmetic.divide(
            new BigDecimal("4" + "9".repeat(37)), new BigDecimal("9".repeat(38)));
    assertThat(Decimals.fit(justBelowAHalf, 38, 0)).isZero();
    assertThat(Decimals.fit(DecimalArithmetic.divide(new BigDecimal(2), new BigDecimal(3)), 38, 38))
        .isEqualTo("0." + "6".repeat(37) + "7");
  }

  @Test
  void logarithmsOfPowersAreWhole() {
    for (int power = -1000; power <= 1000; power++) {
      assertThat(MathFunctions.log2(Math.scalb(1.0, power))).isEqualTo(power);
    }
    assertThat(MathFunctions.log(10, 1000)).isEqualTo(3);
  }

  private static void checkEdges(
      LongBinaryOperator operator, BiFunction<BigInteger, BigInteger, BigInteger> exact) {
    for (long a : EDGES) {
      for (long b : EDGES) {
        long expected;
        try {
          expected = exact.apply(BigInteger.valueOf(a), BigInteger.valueOf(b)).longValueExact();
        } catch (ArithmeticException e) {
          assertThatThrownBy(() -> operator.applyAsLong(a, b)).isInstanceOf(ValueException.class);
          continue;
        }
        assertThat(operator.applyAsLong(a, b)).isEqualTo(expected);
      }
    }
  }
}
