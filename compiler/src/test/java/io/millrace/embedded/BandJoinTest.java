package io.millrace.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Millrace;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.Input;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A band is searched in sorted rows, unless an OR hides it. */
class BandJoinTest {
  private static final List<String> BANDS =
      List.of(
          "b.v BETWEEN a.v - 2 AND a.v + 1",
          "a.n - 5 < b.v AND b.v + 3 <= a.n AND a.v <> 7",
          "b.n - a.n >= -1 AND b.n <= a.n",
          "b.ts > a.ts - 3 SECONDS AND b.ts <= a.ts + 1 SECOND");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s [RANGE 9] a JOIN s [ROWS 20] b",
        "s [ROWS 15] a FULL JOIN s [PARTITION BY v ROWS 1] b",
        "s [TUMBLE 8] a LEFT JOIN s [TUMBLE 8] b",
        "s a JOIN recent FOR SYSTEM_TIME AS OF a.ts b"
      })
  void givesWhatComparingEveryPairGives(String join) {
    for (String band : BANDS) {
      String query = "SELECT a.v, a.n, b.v, b.n FROM " + join + " ON ";
      assertThat(results(query + band))
          .as(band)
          .hasSizeGreaterThan(50)
          .isEqualTo(results(query + "(" + band + ") OR a.v + b.v < -100"));
    }
  }

  private static List<String> results(String query) {
    List<String> results = new ArrayList<>();
    try (Engine engine = Millrace.newEngine()) {
      engine
          .query(
              """
              CREATE STREAM s (ts TIMESTAMP, v INT, n BIGINT) TIME BY ts;
              CREATE VIEW recent AS SELECT * FROM s [RANGE 12];
              """
                  + query)
          .subscribeToReusedRow(row -> results.add(row.time() + " " + row));
      Input<Object[]> input = engine.input("s", Object[].class);
      SplittableRandom random = new SplittableRandom(1);
      for (int row = 0; row < 200; row++) {
        Integer v = random.nextInt(8) == 0 ? null : random.nextInt(-12, 12);
        input.send(new Object[] {Instant.ofEpochSecond(row / 3), v, random.nextLong(-12, 12)});
      }
      engine.endInput(Ending.AT_LAST_ROW);
    }
    return results.stream().sorted().toList();
  }
}
