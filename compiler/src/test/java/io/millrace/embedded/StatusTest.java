package io.millrace.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.millrace.Millrace;
import io.millrace.api.Bindings;
import io.millrace.api.Deployment;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.EventTime;
import io.millrace.api.Input;
import io.millrace.api.OperatorStatus;
import io.millrace.api.Query;
import io.millrace.api.QueryFailedException;
import io.millrace.api.QueryStatus;
import io.millrace.api.StreamStatus;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatusTest {
  public record Sale(Instant ts, String item, int amount) {}

  private static final Instant START = Instant.parse("2024-03-01T09:00:00Z");

  private Instant now = START.plusSeconds(100);
  private final Engine engine =
      Millrace.newEngine(
          new EngineOptions()
              .threadConfined()
              .clock(() -> now)
              .stateLimit(1 << 20)
              .onRejection(_ -> {}));
  private final Input<Sale> sales =
      engine.registerStream("sales", Sale.class, EventTime.timeBy("ts"));

  @AfterEach
  void close() {
    engine.close();
  }

  private void sell(int second, String item, int amount) {
    sales.send(new Sale(START.plusSeconds(second), item, amount));
  }

  private static String kind(OperatorStatus operator) {
    return operator.description().split(" ", 2)[0];
  }

  private static OperatorStatus find(QueryStatus query, String kind) {
    return query.plan().all().filter(each -> kind(each).equals(kind)).findFirst().orElseThrow();
  }

  @Test
  void eachOperatorCountsItsRows() {
    Query totals =
        engine.query(
            "SELECT item, SUM(amount) AS total FROM sales [TUMBLE 1 MINUTE] WHERE amount > 1"
                + " GROUP BY item");
    sell(1, "tea", 1);
    sell(2, "tea", 2);
    sell(3, "tea", 3);
    sell(4, "jam", 4);
    sell(61, "jam", 5);

    QueryStatus status = totals.status();
    assertThat(status.plan().all())
        .extracting(StatusTest::kind, OperatorStatus::rowsIn, OperatorStatus::rowsOut)
        .contains(tuple("Scan", 5L, 5L), tuple("Filter", 5L, 4L), tuple("Aggregate", 4L, 2L));
    assertThat(status.rowsIn()).isEqualTo(5);
    assertThat(status.rowsOut()).isEqualTo(2);
    assertThat(find(status, "Aggregate").due()).contains("09:02:00");
    assertThat(find(status, "Filter").due()).isNull();
    assertThat(status.waitsFor().stream()).isEqualTo("sales");
    assertThat(status.watermark()).isEqualTo(START.plusSeconds(61));
    assertThat(status.watermarkLag()).isEqualTo(Duration.ofSeconds(39));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT item, COUNT(DISTINCT amount), MEDIAN(amount) FROM sales [RANGE 5 SECONDS] GROUP BY item",
        "SELECT a.item FROM sales [ROWS 3] a JOIN sales [ROWS 5] b ON a.item = b.item",
        "SELECT item FROM sales UNION ALL SELECT item FROM sales WHERE amount > 3",
        "SELECT item, SUM(amount) OVER (PARTITION BY item ROWS 2 PRECEDING) AS recent FROM sales",
        "SELECT item, amount FROM sales [RANGE 5 SECONDS] ORDER BY amount DESC LIMIT 2",
        "ISTREAM(SELECT DISTINCT item FROM sales [RANGE 2 SECONDS])"
      })
  void thePlanAddsUp(String text) {
    Query query = engine.query(text);
    for (int i = 0; i < 20; i++) {
      sell(i, "item" + i % 3, i % 7);
    }
    sales.advanceTo(START.plusSeconds(30));

    QueryStatus status = query.status();
    assertThat(status.plan().rowsOut()).isPositive().isEqualTo(status.rowsOut());
    assertThat(status.plan().all().filter(operator -> operator.inputs().isEmpty()))
        .allSatisfy(scan -> assertThat(scan.rowsOut()).isEqualTo(20));
    assertThat(status.plan().all()).allSatisfy(o -> assertThat(o.stateBytes()).isNotNegative());
    assertThat(status.plan().all().mapToLong(OperatorStatus::stateBytes).sum())
        .isLessThanOrEqualTo(status.stateBytes());
  }

  @Test
  void anOperatorLagsAsTheSlowestStreamBelowItAndIsAsLateAsWhatItHasDue() {
    Input<Sale> refunds = engine.registerStream("refunds", Sale.class, EventTime.timeBy("ts"));
    Query query =
        engine.query(
            "SELECT COUNT(*) AS n FROM sales [TUMBLE 1 MINUTE]"
                + " UNION ALL SELECT COUNT(*) FROM refunds [TUMBLE 1 HOUR]");
    sell(1, "tea", 1);
    sales.advanceTo(START.plusSeconds(90));
    refunds.send(new Sale(START.plusSeconds(10), "tea", 1));
    refunds.advanceTo(START.plusSeconds(20));

    OperatorStatus plan = query.status().plan();
    assertThat(plan.watermarkLag()).hasSeconds(80);
    assertThat(plan.all().filter(each -> kind(each).equals("Aggregate")))
        .extracting(each -> each.watermarkLag().toSeconds(), each -> each.latency().toSeconds())
        .containsExactly(tuple(10L, 40L), tuple(80L, 0L));
    assertThat(find(query.status(), "Scan").latency()).isNull();
  }

  @Test
  void stateIsChargedToTheOperatorThatHoldsIt() {
    Query query = engine.query("SELECT MEDIAN(amount) AS middle FROM sales WHERE amount >= 0");
    long before = find(query.status(), "Aggregate").stateBytes();
    for (int i = 0; i < 1000; i++) {
      sell(1, "tea", i);
    }

    assertThat(find(query.status(), "Aggregate").stateBytes()).isGreaterThan(before + 8000);
    assertThat(find(query.status(), "Filter").stateBytes()).isZero();
  }

  @Test
  void aStreamCountsItsRowsAndKnowsItsLag() {
    engine.query("SELECT COUNT(*) AS n FROM sales [TUMBLE 1 MINUTE]");
    assertThat(engine.status().streams().get(0).watermarkLag()).isNull();
    sell(10, "tea", 1);
    sell(5, "late", 1);
    sales.advanceTo(START.plusSeconds(40));

    StreamStatus stream = engine.status().streams().get(0);
    assertThat(stream.counts().used()).isEqualTo(1);
    assertThat(stream.counts().late()).isEqualTo(1);
    assertThat(stream.timeColumn()).isEqualTo("ts");
    assertThat(stream.latency()).isEqualTo(Duration.ofSeconds(90));
    assertThat(stream.watermarkLag()).isEqualTo(Duration.ofSeconds(60));
  }

  @Test
  void latencyIsSampledAfterEachReading() {
    Query query = engine.query("SELECT item FROM sales");
    assertThat(query.status().latency()).isNull();
    sell(90, "tea", 1);
    sell(95, "tea", 1);
    sell(99, "tea", 1);
    assertThat(query.status().latency())
        .isEqualTo(new QueryStatus.Latency(Duration.ofSeconds(5), Duration.ofSeconds(10), 3));

    for (int round = 1; round <= 2; round++) {
      now = START.plusSeconds(100 + round);
      for (int i = 0; i < 1000; i++) {
        sell(100, "tea", 1);
      }
      Duration delay = Duration.ofSeconds(round);
      assertThat(query.status().latency()).isEqualTo(new QueryStatus.Latency(delay, delay, 32));
    }
  }

  @Test
  void aFailureIsCountedWhereItHappened() {
    Query query =
        engine.query("SELECT 10 / (amount - 1) AS share FROM sales WHERE 10 / amount > 0");
    sell(1, "tea", 0);
    sell(2, "tea", 0);
    sell(3, "tea", 1);
    sell(4, "tea", 2);

    QueryStatus status = query.status();
    assertThat(status.plan().all())
        .extracting(StatusTest::kind, OperatorStatus::failures, OperatorStatus::rowsOut)
        .containsExactly(tuple("Project", 1L, 1L), tuple("Filter", 2L, 2L), tuple("Scan", 0L, 4L));
    assertThat(status.rejected()).isEqualTo(3);
  }

  @Test
  void theLastRejectionsAreKeptAndCutShort() {
    engine.query("SELECT 1 / amount AS share FROM sales");
    for (int i = 0; i < 300; i++) {
      sell(1, "x".repeat(5000), 0);
    }

    assertThat(engine.recentRejections())
        .hasSize(200)
        .first()
        .satisfies(newest -> {
          assertThat(newest.number()).isEqualTo(300);
          assertThat(newest.time()).isEqualTo(now);
          assertThat(newest.rejection().detail()).contains("division by zero");
          assertThat(newest.rejection().raw()).hasSizeLessThanOrEqualTo(1001);
        });
  }

  @Test
  void aReplacedQueryCountsItsKeptStateAndSamplesAgain() {
    String text = "CREATE QUERY q AS SELECT MEDIAN(amount) AS middle FROM sales EMIT EARLY";
    Deployment deployment = engine.deploy(engine.compile(text));
    Query query = deployment.query("q");
    for (int i = 0; i < 1000; i++) {
      sell(1, "tea", i);
    }
    long held = find(query.status(), "Aggregate").stateBytes();

    deployment.replace(deployment.compile(text + "; SELECT item FROM sales"), new Bindings());
    assertThat(find(query.status(), "Aggregate").stateBytes()).isGreaterThan(held / 2);
    sell(90, "tea", 5000);
    assertThat(query.status().latency().max()).isEqualTo(Duration.ofSeconds(10));
  }

  @Test
  void aFailedQuerySaysWhy() {
    Query query = engine.query("SELECT DISTINCT amount FROM sales");
    assertThatThrownBy(
            () -> {
              for (int i = 0; i < 1_000_000; i++) {
                sell(1, "tea", i);
              }
            })
        .isInstanceOf(QueryFailedException.class);

    assertThat(query.status().state()).isEqualTo(QueryStatus.State.FAILED);
    assertThat(engine.status().queries().get(0).failure()).contains("would pass the limit");
  }
}
