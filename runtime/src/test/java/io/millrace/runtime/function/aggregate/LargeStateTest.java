package io.millrace.runtime.function.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LargeStateTest {
  @Test
  void aMultisetRanksItsKeysAndGivesItsMemoryBack() {
    KeyMultiset keys = new KeyMultiset();
    List<Long> held =
        new ArrayList<>(LongStream.range(0, 200_000).map(i -> i / 2).boxed().toList());
    held.forEach(key -> keys.change(key, 1));
    Collections.shuffle(held, new Random(1));
    while (held.size() > 1) {
      List<Long> leaving = held.subList(held.size() / 3 + 1, held.size());
      leaving.forEach(key -> keys.change(key, -1));
      leaving.clear();
      assertThat(LongStream.range(0, keys.size()).map(keys::select).toArray())
          .isEqualTo(held.stream().mapToLong(key -> key).sorted().toArray());
    }
    assertThat(keys.estimatedBytes()).isLessThan(1000);
  }

  @Test
  void theSizeOfValuesFollowsThem() {
    ValueExtremes<String> values = new ValueExtremes<>();
    long empty = values.estimatedBytes();
    values.add("x".repeat(1000));
    assertThat(values.estimatedBytes()).isGreaterThan(empty + 1000);
    values.remove("x".repeat(1000));
    assertThat(values.estimatedBytes()).isEqualTo(empty);
  }

  @Test
  @SuppressWarnings("unchecked")
  void aDistinctCountDependsOnlyOnTheValues() throws IOException {
    Random random = new Random(3);
    for (int size = 1; size < 200_000; size += 1 + size / 3) {
      List<Long> values = new ArrayList<>(random.longs(size).boxed().toList());
      DistinctSketch<Object> whole = new DistinctSketch<>();
      values.forEach(x -> whole.add((long) x));
      Collections.shuffle(values, random);
      DistinctSketch<Object> merged = new DistinctSketch<>();
      for (int from = 0, to; from < size; from = to) {
        to = Math.min(size, from + 1 + random.nextInt(size));
        DistinctSketch<Object> slice = new DistinctSketch<>();
        values.subList(from / 2, to).forEach(x -> slice.add((long) x));
        merged.merge(slice);
        merged = (DistinctSketch<Object>) Driver.copy(merged);
      }
      assertThat(merged.count()).isEqualTo(whole.count());
      assertThat((double) whole.count()).isCloseTo(size, within(0.06 * size));
      assertThat(whole.estimatedBytes()).isLessThan(5000);
    }
  }

  @Test
  void aHistogramStaysSmall() {
    Histogram histogram = new Histogram();
    IntStream.rangeClosed(1, 500_000).forEach(x -> histogram.add(x, 0.99));
    assertThat(histogram.percentile()).isCloseTo(495_000, within(495_000 / 256.0));
    assertThat(histogram.estimatedBytes()).isLessThan(100_000);
  }
}
