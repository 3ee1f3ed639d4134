package io.millrace.compiler.cut;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.compiler.Explanation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where plans are cut, as {@code explain} shows it. */
class CutTest {
  private static final String STREAMS =
      """
      CREATE STREAM s (ts TIMESTAMP, k VARCHAR, g INT, v INT, a ARRAY<INT>) TIME BY ts;
      CREATE STREAM u (ts TIMESTAMP, k VARCHAR, v INT) TIME BY ts;
      """;

  /** The headings, exchanges and scans, from the top. */
  private static String pieces(String query) {
    return Explanation.of(STREAMS + query, "", Explanation.Stage.PARALLEL, Explanation.Format.TEXT)
        .lines()
        .map(String::strip)
        .filter(line -> line.matches("(In |Exchange|Scan ).*"))
        .collect(joining("; "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT k, MAX(v) FROM s [RANGE 3] GROUP BY k                     | In shards; Scan s, divided by (k)
          SELECT k, g, COUNT(*) FROM s [TUMBLE 3] GROUP BY k, g            | In shards; Scan s, divided by (k, g)
          SELECT g, MAX(v) FROM s [PARTITION BY g, k ROWS 2] GROUP BY g    | In shards; Scan s, divided by (g)
          SELECT LAG(v) OVER (PARTITION BY k) FROM s                       | In shards; Scan s, divided by (k)
          SELECT s.v FROM s JOIN u WITHIN 1 SECOND ON s.k = u.k            | In shards; Scan s, divided by (k); Scan u, divided by (k)
          SELECT g, COUNT(*) FROM s [NOW] JOIN u [NOW] ON s.k = u.k GROUP BY g | In shards; Exchange, divided by (g); In shards; Scan s, divided by (k); Scan u, divided by (k)
          SELECT SUM(v) FROM s [TUMBLE 3]                                  | In one place, since it merges the shards' parts of an aggregate that has no GROUP BY; Exchange; In shards; Scan s, to any shard
          RSTREAM(SELECT k, MAX(v) FROM s [RANGE 3 SLIDE 1] GROUP BY k)    | In one place, since RSTREAM gives the whole relation at once; Exchange; In shards; Scan s, divided by (k)
          SELECT k FROM s WHERE v > 3                                      | In shards on a cluster, and otherwise on one thread; Scan s, to any shard
          """)
  void aPlanIsCutWhereItsKeyChanges(String query, String expected) {
    assertThat(pieces(query)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT COUNT(*) FROM s [RANGE 3]                           | only aggregates that merge, over TUMBLE, HOP or SLIDE, run in two phases
          SELECT LAST(v) FROM s [TUMBLE 3]                           | its result depends on the order of the rows
          SELECT k FROM s [ROWS 10]                                  | Window [ROWS 10] has no key
          SELECT LAG(v) OVER () FROM s                               | OVER has no PARTITION BY
          SELECT g FROM s [NOW] JOIN u [NOW] ON s.v < u.v            | the join has no equality
          SELECT a, COUNT(*) FROM s [TUMBLE 1] GROUP BY a            | no key but an ARRAY, a MAP or a ROW
          SELECT k, COUNT(*) FROM s [TUMBLE 1] GROUP BY k EMIT EARLY | its early results follow the order
          SELECT * FROM s MATCH_RECOGNIZE (MEASURES A.v AS v PATTERN (A B) DEFINE B AS v < A.v) | the pattern has no key
          """)
  void whatCannotBeDividedSaysWhy(String query, String reason) {
    assertThat(pieces(query))
        .startsWith("In one place, since ")
        .contains(reason)
        .doesNotContain("In shards");
  }
}
