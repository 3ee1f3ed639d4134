package io.millrace.runtime.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.runtime.row.Rows;
import io.millrace.runtime.row.Shape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each structure against the JDK's collections, over random changes. */
class StructuresTest {
  private static final int STEPS = 20_000;

  private final SplittableRandom random = new SplittableRandom(1);
  private final Memory memory = new Memory(Long.MAX_VALUE);
  private final Rows key = new Rows(new Shape(1, 0), 1);

  @Test
  void aRowMapFindsWhatWasAddedAndNotRemoved() {
    Rows row = new Rows(key.shape(), 1);
    RowMap map = new RowMap(key.shape(), row.shape(), memory);
    Map<Long, Long> expected = new HashMap<>();

    for (int step = 0; step < STEPS; step++) {
      key.words[0] = random.nextInt(1 + step / 20);
      int place = map.find(key);
      assertThat(place < 0 ? null : map.rows.words[place]).isEqualTo(expected.remove(key.words[0]));
      if (place < 0) {
        row.words[0] = step;
        map.add(key, row);
        expected.put(key.words[0], row.words[0]);
      } else {
        map.remove(place);
      }
    }
  }

  @Test
  void aKeyQueueFindsEveryEntryOfAKeyNewestFirst() {
    KeyQueue queue = new KeyQueue(key, memory);
    List<Long> expected = new ArrayList<>();
    IntList found = new IntList();

    for (int step = 0; step < STEPS / 4; step++) {
      long wanted = random.nextInt(50);
      key.words[0] = wanted;
      found.clear();
      queue.find(key.hash(0), found);
      assertThat(
              IntStream.range(0, found.size()).map(i -> found.get(found.size() - 1 - i)).toArray())
          .isEqualTo(
              IntStream.range(0, expected.size()).filter(i -> expected.get(i) == wanted).toArray());
      if (random.nextInt(9) < 4 && !expected.isEmpty()) {
        queue.removeFirst();
        expected.remove(0);
      } else if (wanted == 0) {
        queue.addUnlisted();
        expected.add(-1L);
      } else {
        queue.add(key.hash(0));
        expected.add(wanted);
      }
    }
  }

  @Test
  void deadlinesComeByTimeAndThenAsTheyWereSet() {
    Slots slots = new Slots(memory);
    Deadlines deadlines = new Deadlines(slots);
    IntStream.range(0, 40).forEach(_ -> slots.allocate());
    Map<Integer, Long> expected = new LinkedHashMap<>();

    for (int step = 0; step < STEPS; step++) {
      int slot = random.nextInt(40);
      expected.remove(slot);
      if (random.nextInt(3) == 0) {
        deadlines.remove(slot);
      } else {
        long time = step / 5L - (random.nextBoolean() ? 0 : random.nextInt(4));
        deadlines.set(slot, time);
        expected.put(slot, time);
      }
      assertThat(deadlines.size()).isEqualTo(expected.size());
      assertThat(deadlines.first())
          .isEqualTo(
              expected.keySet().stream()
                  .min(Comparator.comparing(expected::get))
                  .orElse(Slots.NONE));
    }
  }
}
