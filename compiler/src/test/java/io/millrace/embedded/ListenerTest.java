package io.millrace.embedded;

import static io.millrace.api.EventTime.timeBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Change;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Input;
import io.millrace.api.ListenerException;
import io.millrace.api.Query;
import io.millrace.api.Rejection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ListenerTest {
  private final List<Rejection> rejections = new ArrayList<>();
  private final Engine engine =
      Millrace.newEngine(new EngineOptions().onRejection(rejections::add));
  private final Input<Trade> trades = engine.registerStream("trades", Trade.class, timeBy("ts"));

  public record Latest(String symbol, double price) {}

  @AfterEach
  void close() {
    engine.close();
  }

  @Test
  void aChangelogIsNotTakenForAStream() {
    Query latest = engine.query("SELECT symbol, price FROM trades [PARTITION BY symbol ROWS 1]");
    assertThatThrownBy(() -> latest.subscribe(Latest.class, row -> {}))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("subscribeToChanges");
  }

  @Test
  void aChangelogStartsWithThePresentRowsAndRetractsThemExactly() {
    Query latest = engine.query("SELECT symbol, price FROM trades [PARTITION BY symbol ROWS 1]");
    trades.send(Trade.at(1, "A", 1));
    trades.send(Trade.at(2, "A", 2));
    List<Change<Latest>> changes = new ArrayList<>();
    latest.subscribeToChanges(Latest.class, changes::add);
    assertThat(latest.snapshot(Latest.class)).containsExactly(new Latest("A", 1));
    trades.advanceTo(Instant.ofEpochSecond(3));
    assertThat(changes)
        .containsExactly(
            new Change<>(Instant.ofEpochSecond(1), false, new Latest("A", 1)),
            new Change<>(Instant.ofEpochSecond(2), true, new Latest("A", 1)),
            new Change<>(Instant.ofEpochSecond(2), false, new Latest("A", 2)));
  }

  @Test
  void aListenerThatThrowsHarmsNoOtherAndIsNotSwallowed() {
    Query query = engine.query("SELECT symbol FROM trades");
    query.subscribeToReusedRow(row -> {
      throw new IllegalArgumentException("mine");
    });
    List<String> rows = Collected.from(query);
    assertThatThrownBy(() -> trades.send(Trade.at(1, "A", 1)))
        .isInstanceOf(ListenerException.class)
        .hasRootCauseMessage("mine");
    assertThat(rows).containsExactly("{symbol=A}");
  }

  @Test
  void whatAListenerSendsWaitsForTheRowInHand() {
    Query query = engine.query("SELECT * FROM trades");
    query.subscribe(
        Trade.class,
        trade -> {
          if (trade.price() < 50_000) {
            trades.send(new Trade(trade.ts(), trade.symbol(), trade.price() + 1));
          }
        });
    List<Double> prices = new ArrayList<>();
    query.subscribe(Trade.class, trade -> prices.add(trade.price()));
    trades.send(Trade.at(1, "A", 1));
    assertThat(prices).hasSize(50_000).isSorted();
  }

  @Test
  void aFailedExpressionGoesToTheHandlerAndTouchesNoOtherQuery() {
    List<String> inverses =
        Collected.from(engine.query("SELECT 10 / CAST(price AS INT) AS x FROM trades"));
    List<String> all = Collected.from(engine.query("SELECT price FROM trades"));
    trades.send(Trade.at(1, "A", 0));
    trades.send(Trade.at(2, "A", 5));
    assertThat(inverses).containsExactly("{x=2}");
    assertThat(all).hasSize(2);
    assertThat(rejections)
        .singleElement()
        .asString()
        .contains("trades:1", "q1", "division by zero");
  }
}
