package io.millrace.compiler.pattern;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.EventTime;
import io.millrace.api.Input;
import io.millrace.api.QueryFailedException;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PatternStateTest {
  private static final int KEYS = 25_000;

  /** Four bytes a key. */
  private static final long TIGHT_LIMIT = 100_000;

  private static final long AMPLE_LIMIT = 100_000_000;

  public record Step(Instant ts, int id, boolean opens) {
    static Step at(int second, int id, boolean opens) {
      return new Step(Instant.ofEpochSecond(second), id, opens);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PARTITION BY id PATTERN (A B)",
        "PARTITION BY id PATTERN (A+ B) DEFINE A AS opens, B AS opens <> PREV(opens)",
        "PARTITION BY id PATTERN (A+ B) DEFINE A AS opens, B AS COUNT(A.*) = 1",
        "PARTITION BY id ALL ROWS PER MATCH PATTERN ({- A -} B)",
        "PARTITION BY id MEASURES ARRAY_AGG(id) AS ids PATTERN (A B)",
        "PARTITION BY id PATTERN (A+) WITHIN 5 SECONDS",
        "PARTITION BY id AFTER MATCH SKIP TO LAST B PATTERN (A B) WITHIN 5 SECONDS",
        "PARTITION BY id PATTERN (A) DURATION 5 SECONDS",
        "MEASURES A.id AS id PATTERN (A B) SKIP UNMATCHED ROWS DEFINE A AS opens, B AS id = A.id",
        "MEASURES A.id AS id PATTERN (A B) WITHIN 5 SECONDS SKIP UNMATCHED ROWS DEFINE B AS id = A.id"
      })
  void aKeyGoesWithItsLastPartialMatch(String clauses) {
    assertThat(matches(clauses, TIGHT_LIMIT, PatternStateTest::closedAtOnce)).isEqualTo(KEYS);
  }

  @Test
  void keysWhoseMatchesAreNumberedStay() {
    String clauses = "PARTITION BY id MEASURES MATCH_NUMBER() AS n PATTERN (A B)";
    assertThatThrownBy(() -> matches(clauses, TIGHT_LIMIT, PatternStateTest::closedAtOnce))
        .isInstanceOf(QueryFailedException.class);
  }

  @Test
  void nestedLoopsThatNeverMatchKeepLittle() {
    String clauses = "MEASURES COUNT(*) AS n PATTERN ((A+)+ B) DEFINE B AS id < 0";
    assertThat(matches(clauses, TIGHT_LIMIT, PatternStateTest::closedAtOnce)).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"B.id = A.id", "A.id = id", "B.id = FIRST(id)"})
  void openMatchesThatAnEqualityTellsApartAreNotLimited(String link) {
    assertThat(matches(followedBy(link), AMPLE_LIMIT, PatternStateTest::closedAtTheEnd))
        .isEqualTo(KEYS);
  }

  @Test
  void tooManyPartialMatchesFailTheQueryWithAdvice() {
    assertThatThrownBy(
            () -> matches(followedBy("B.id > A.id"), AMPLE_LIMIT, PatternStateTest::closedAtTheEnd))
        .isInstanceOf(QueryFailedException.class)
        .hasMessageContainingAll("more than 20,000 partial matches", "WITHIN", "PARTITION BY");
  }

  private static String followedBy(String link) {
    return "MEASURES A.id AS id PATTERN (A B) WITHIN 2 DAYS SKIP UNMATCHED ROWS"
        + (" DEFINE A AS opens, B AS NOT opens AND " + link);
  }

  private static Step closedAtOnce(int row) {
    return Step.at(row, row / 2, row % 2 == 0);
  }

  private static Step closedAtTheEnd(int row) {
    return Step.at(row, row % KEYS, row < KEYS);
  }

  /** Each key has one row that opens it, and one that closes it. */
  private static int matches(String clauses, long stateLimit, IntFunction<Step> rows) {
    AtomicInteger count = new AtomicInteger();
    try (Engine engine =
        Millrace.newEngine(new EngineOptions().stateLimit(stateLimit).onWarning(warning -> {}))) {
      Input<Step> steps = engine.registerStream("steps", Step.class, EventTime.timeBy("ts"));
      engine
          .query("SELECT * FROM steps MATCH_RECOGNIZE (" + clauses + ")")
          .subscribeToReusedRow(row -> count.incrementAndGet());
      for (int i = 0; i < 2 * KEYS; i++) {
        steps.send(rows.apply(i));
      }
      engine.endInput(Ending.DRAIN);
    }
    return count.get();
  }
}
