package io.millrace.embedded;

import static io.millrace.api.EventTime.timeBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Column;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Input;
import io.millrace.api.Query;
import io.millrace.api.RejectedRowException;
import io.millrace.api.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class InputTest {
  private final Engine engine = Millrace.newEngine();

  public record Mean(String symbol, double mean) {}

  public record Place(String city, List<Integer> floors) {}

  public record Visit(long at, Place place, Map<String, Double> scores) {}

  public record Rate(String symbol, double rate) {}

  public static final class Reading {
    public String getDisk() {
      return "sda";
    }

    public Integer getUsed() {
      return null;
    }

    public boolean isMounted() {
      return true;
    }
  }

  @AfterEach
  void close() {
    engine.close();
  }

  @Test
  void recordsGoInAndComeOutOnceAHeartbeatMakesTheirInstantFinal() {
    Input<Trade> trades = engine.registerStream("trades", Trade.class, timeBy("ts"));
    List<Mean> means = new ArrayList<>();
    engine
        .query(
            "RSTREAM(SELECT symbol, AVG(price) AS mean FROM trades [RANGE 1 MINUTE SLIDE 1 MINUTE] GROUP BY symbol)")
        .subscribe(Mean.class, means::add);
    trades.send(Trade.at(10, "ACME", 10));
    trades.send(Trade.at(60, "ACME", 11));
    trades.advanceTo(Instant.ofEpochSecond(60));
    assertThat(means).isEmpty();
    trades.advanceTo(Instant.ofEpochSecond(61));
    assertThat(means).containsExactly(new Mean("ACME", 10.5));
  }

  @Test
  void beansAreReadByTheirGetters() {
    Input<Reading> readings = engine.registerStream("readings", Reading.class);
    List<String> rows =
        Collected.from(engine.query("SELECT disk, used FROM readings WHERE mounted"));
    readings.send(new Reading());
    assertThat(rows).containsExactly("{disk=sda, used=NULL}");
  }

  @Test
  void aMalformedMapThrowsAndHarmsNothing() {
    Input<Map<String, ?>> input = engine.registerStream("s", List.of(Column.of("v", Type.INT)));
    List<String> rows = Collected.from(engine.query("ISTREAM(SELECT SUM(v) AS total FROM s)"));
    input.send(Map.of("v", 1));
    assertThatThrownBy(() -> input.send(Map.of("v", 2.3)))
        .isInstanceOf(RejectedRowException.class)
        .hasMessageContaining("s:2")
        .hasMessageContaining("column v");
    input.send(Map.of("V", 2));
    assertThat(rows).containsExactly("{total=1}", "{total=3}");
  }

  @Test
  void nestedRecordsGoInAndComeOutWhole() {
    Input<Visit> visits = engine.registerStream("visits", Visit.class);
    List<Visit> copies = new ArrayList<>();
    engine.query("SELECT * FROM visits").subscribe(Visit.class, copies::add);
    List<String> rows =
        Collected.from(
            engine.query(
                "SELECT v.place.city, f, scores['a'] AS a FROM visits v, UNNEST(place.floors) f"));
    Visit visit = new Visit(1, new Place("Oslo", List.of(3, 4)), Map.of("a", 0.5));
    visits.send(visit);
    assertThat(copies).containsExactly(visit);
    assertThat(rows).containsExactly("{city=Oslo, f=3, a=0.5}", "{city=Oslo, f=4, a=0.5}");
  }

  @Test
  void aLateRowThrowsOnlyIfAQueryNeedsOrder() {
    Input<Trade> trades = engine.registerStream("trades", Trade.class, timeBy("ts"));
    List<String> all = Collected.from(engine.query("SELECT symbol FROM trades"));
    trades.send(Trade.at(5, "A", 1));
    trades.send(Trade.at(4, "B", 1));
    assertThat(all).containsExactly("{symbol=A}", "{symbol=B}");
    engine.query("SELECT COUNT(*) FROM trades [RANGE 3]");
    assertThatThrownBy(() -> trades.send(Trade.at(3, "C", 1)))
        .isInstanceOf(RejectedRowException.class)
        .hasMessageContaining("late");
  }

  @Test
  void rowsWithinTheLatenessArePutInOrder() {
    Input<Trade> trades =
        engine.registerStream(
            "trades", Trade.class, timeBy("ts").withLateness(Duration.ofSeconds(5)));
    List<String> rows =
        Collected.from(engine.query("SELECT symbol, LAG(symbol) OVER () AS was FROM trades"));
    trades.send(Trade.at(5, "B", 1));
    trades.send(Trade.at(1, "A", 1));
    engine.endInput(Ending.AT_LAST_ROW);
    assertThat(rows).containsExactly("{symbol=A, was=NULL}", "{symbol=B, was=A}");
  }

  @Test
  void aTableCanBeFilledFromJavaAndReadBack() {
    Input<Trade> trades = engine.registerStream("trades", Trade.class, timeBy("ts"));
    engine.deploy(engine.compile("CREATE TABLE rates (symbol VARCHAR PRIMARY KEY, rate DOUBLE)"));
    Input<Rate> rates = engine.input("rates", Rate.class);
    rates.send(new Rate("A", 2));
    Query table = engine.query("SELECT * FROM rates ORDER BY rate DESC");
    List<String> rows =
        Collected.from(
            engine.query("SELECT price * rate AS cost FROM trades JOIN rates USING (symbol)"));
    trades.send(Trade.at(1, "A", 10));
    rates.send(new Rate("A", 3));
    rates.send(new Rate("B", 4));
    trades.send(Trade.at(2, "A", 10));
    assertThat(rows).containsExactly("{cost=20}", "{cost=30}");
    assertThat(table.snapshot(Rate.class)).containsExactly(new Rate("B", 4), new Rate("A", 3));
  }

  @Test
  void processingTimeMovesWithTheClock() {
    AtomicLong now = new AtomicLong(100);
    try (Engine own =
        Millrace.newEngine(
            new EngineOptions().threadConfined().clock(() -> Instant.ofEpochSecond(now.get())))) {
      Input<Rate> rates = own.registerStream("rates", Rate.class);
      List<String> rows =
          Collected.from(own.query("ISTREAM(SELECT COUNT(*) AS n FROM rates [RANGE 10 SECONDS])"));
      rates.send(new Rate("A", 1));
      assertThat(rows).containsExactly("{n=1}");
      now.set(110);
      own.tick();
      assertThat(rows).containsExactly("{n=1}", "{n=0}");
    }
  }
}
