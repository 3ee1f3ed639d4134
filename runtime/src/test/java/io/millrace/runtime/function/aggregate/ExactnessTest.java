package io.millrace.runtime.function.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** A row that has left leaves no trace, and large offsets cost no digits. */
class ExactnessTest {
  @Test
  void theSumIsAlwaysTheNearestDouble() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < 400; round++) {
      ExactDoubleSum sum = new ExactDoubleSum();
      List<Double> held = new ArrayList<>();
      BigDecimal exact = BigDecimal.ZERO;
      int centre = List.of(0, 0, -1060, 1015).get(round % 4);
      int spread = 1 + random.nextInt(round % 8 == 0 ? 1000 : 70);
      for (int step = 0; step < 20; step++) {
        if (!held.isEmpty() && random.nextInt(3) == 0) {
          double x = held.remove(random.nextInt(held.size()));
          sum.remove(x);
          exact = exact.subtract(new BigDecimal(x));
        } else {
          double digits = random.nextBoolean() ? random.nextDouble(-1, 1) : random.nextInt(-1, 2);
          double x = Math.scalb(digits, Math.min(1023, centre + random.nextInt(-spread, spread)));
          held.add(x);
          sum.add(x);
          exact = exact.add(new BigDecimal(x));
        }
        sum = step % 7 == 0 ? (ExactDoubleSum) Driver.copy(sum) : sum;
        assertThat(sum.sum()).as("%s", held).isEqualTo(Double.parseDouble(exact.toString()));
      }
    }
  }

  @Test
  void aLargeValueLeavesNoRoundingError() {
    ExactDoubleSum sum = new ExactDoubleSum();
    for (double x : new double[] {1e16, Double.NaN, Double.MAX_VALUE, Double.MAX_VALUE, 1, 1}) {
      sum.add(x);
    }
    for (double x : new double[] {1e16, Double.NaN, Double.MAX_VALUE, Double.MAX_VALUE}) {
      sum.remove(x);
    }
    assertThat(sum.sum()).isEqualTo(2);
  }

  @Test
  void ordinaryValuesTakeLittleMemory() {
    ExactDoubleSum sum = new ExactDoubleSum();
    new SplittableRandom(2).doubles(100_000, 0.01, 1e6).forEach(sum::add);
    assertThat(sum.estimatedBytes()).isLessThan(128);
  }

  @Test
  void equalValuesHaveNoSpread() {
    ExactMoments moments = new ExactMoments();
    ExactCoMoments line = new ExactCoMoments();
    long[] packed = new long[9];
    moments.add(1e15);
    line.add(1e15, 0.3);
    for (int i = 0; i < 3; i++) {
      moments.add(0.1);
      line.add(0.1, i * 0.7);
      CoMoments.add(packed, 0, 0.1, i * 0.7);
    }
    moments.remove(1e15);
    line.remove(1e15, 0.3);
    assertThat(
            List.of(
                moments.stddevPop(3),
                line.slope(3),
                Moments.stddevPop(packed, 0),
                CoMoments.slope(packed, 0)))
        .containsOnly(0.0);
  }

  @Test
  void aLargeOffsetCancelsNothing() {
    ExactMoments exact = new ExactMoments();
    long[] packed = new long[2 * Moments.WORDS];
    for (int i = 0; i < 7; i++) {
      exact.add(4e15 + i * i);
      Moments.add(packed, i % 2 * Moments.WORDS, 4e15 + i * i);
    }
    Moments.merge(packed, 0, packed, Moments.WORDS);
    assertThat(exact.varPop(7)).isEqualTo(156);
    assertThat(Moments.varPop(packed, 0)).isCloseTo(156, within(1e-12));
  }

  @Test
  void onlyTheResultOfAnIntegerSumOverflows() {
    long[] words = new long[WideSum.WORDS];
    IntegerSum.add(words, 0, Long.MAX_VALUE);
    IntegerSum.add(words, 0, Long.MAX_VALUE);
    assertThatThrownBy(() -> IntegerSum.sum(words, 0))
        .hasMessage("the sum is outside the range of BIGINT");
    assertThat(IntegerSum.avg(words, 0, 2)).isEqualTo(0x1p63);
    IntegerSum.add(words, 0, Long.MIN_VALUE);
    assertThat(IntegerSum.sum(words, 0)).isEqualTo(Long.MAX_VALUE - 1);
  }

  @Test
  void aStrayFractionFailsOnlyWhileItsRowIsThere() {
    Percentiles.Continuous percentile = new Percentiles.Continuous();
    percentile.add(1, 1.5);
    assertThatThrownBy(percentile::percentile).hasMessageContaining("from 0 to 1, not 1.5");
    percentile.add(2, 0.5);
    assertThatThrownBy(percentile::percentile).hasMessageContaining("the same for all rows");
    percentile.remove(1, 1.5);
    assertThat(percentile.percentile()).isEqualTo(2);
  }
}
