package io.millrace.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.EventTime;
import io.millrace.api.Input;
import io.millrace.api.QueryFailedException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A key that has come and gone leaves nothing behind: the limit is under two bytes a key. */
class PassingKeysTest {
  private static final int KEYS = 60_000;
  private static final long STATE_LIMIT = 100_000;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT symbol, COUNT(*) FROM trades [TUMBLE 5] GROUP BY symbol",
        "SELECT symbol, MEDIAN(price) FROM trades [PARTITION BY symbol TUMBLE 5]",
        "SELECT symbol, COUNT(*) FROM trades [TUMBLE 5] GROUP BY symbol EMIT EARLY",
        "SELECT symbol FROM trades [HOP 10 EVERY 5] GROUP BY symbol HAVING MIN(ts) < window_start + 5 SECONDS",
        "SELECT symbol, COUNT(*) FROM trades [PARTITION BY symbol SESSION 5]",
        "SELECT symbol, COUNT(*) FROM trades [PARTITION BY symbol SESSION 5] EMIT ON TIME",
        "SELECT DISTINCT symbol FROM trades [PARTITION BY symbol SESSION 5]",
        "ISTREAM(SELECT symbol FROM trades [PARTITION BY symbol FIRST RANGE 5])",
        "DSTREAM(SELECT symbol FROM trades [PARTITION BY symbol ROWS 1 RANGE 5])",
        "DSTREAM(SELECT DISTINCT symbol FROM trades [UNTIL ts + 5 SECONDS])",
        "ISTREAM(SELECT DISTINCT symbol FROM trades [RANGE 5 ON ts])",
        "DSTREAM(SELECT symbol FROM trades [RANGE 5 UNTIL LATER STREAM trades o ON o.symbol = trades.symbol])",
        "ISTREAM(SELECT DISTINCT symbol FROM trades [RANGE 5] EVALUATE EVERY 2)",
        "SELECT a.symbol FROM trades a LEFT JOIN trades b WITHIN 5 AFTER ON a.symbol = b.symbol AND b.price > a.price"
      })
  void eachKeyGivesOneRowAndIsForgotten(String query) {
    assertThat(results(query)).isEqualTo(KEYS);
  }

  @Test
  void aQueryThatMustKeepItsKeysPassesTheLimit() {
    assertThatThrownBy(() -> results("SELECT DISTINCT symbol FROM trades"))
        .isInstanceOf(QueryFailedException.class);
  }

  private static int results(String query) {
    AtomicInteger count = new AtomicInteger();
    try (Engine engine = Millrace.newEngine(new EngineOptions().stateLimit(STATE_LIMIT))) {
      Input<Trade> trades = engine.registerStream("trades", Trade.class, EventTime.timeBy("ts"));
      engine.query(query).subscribeToReusedRow(row -> count.incrementAndGet());
      for (int i = 0; i < KEYS; i++) {
        trades.send(Trade.at(i, "S" + i, 1));
      }
      engine.endInput(Ending.DRAIN);
    }
    return count.get();
  }
}
