package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.lang.management.ManagementFactory;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class DiagnosticsTest {
  private static Served served;

  @BeforeAll
  static void start() {
    served = new Served();
    served.pass(Duration.ofMinutes(2));
    served
        .put(
            "shop",
            """
            CREATE STREAM sales (ts TIMESTAMP, amount INT PATH '$.sum.net') TIME BY ts;
            CREATE QUERY shares AS
              SELECT amount, COUNT(*) AS n FROM sales [TUMBLE 1 MINUTE] WHERE 100 / amount > 10
              GROUP BY amount;
            """)
        .is(201);
    served.get("/status");
    served.post(
        "/streams/sales",
        """
        {"ts": "2024-03-01T09:00:01Z", "sum": {"net": 5}}
        {"ts": "2024-03-01T09:00:02Z", "sum": {"net": 50}}
        {"ts": "2024-03-01T09:00:03Z", "sum": {"net": 0}}
        {"ts": "2024-03-01T09:00:04Z", "sum": {"net": "many"}}
        {"ts": "2024-03-01T09:01:30Z", "sum": {"net": 5}}
        {"ts": "2024-03-01T09:00:05Z", "sum": {"net": 5}}
        """);
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  @Test
  void aQueryShowsItsCountersItsPlanAndWhatItWaitsFor() {
    JsonNode query = served.get("/queries/SHARES").json();

    assertThat(query.get("application").asString()).isEqualTo("shop");
    assertThat(List.of("/rowsIn", "/rowsOut", "/rejected", "/watermarkLagSeconds"))
        .extracting(field -> query.at(field).asInt())
        .containsExactly(4, 1, 1, 30);
    assertThat(query.at("/latencySeconds/median").asInt()).isEqualTo(60);
    assertThat(query.at("/waitsFor/due").asString()).contains("09:02:00");

    JsonNode filter = query.get("plan");
    while (!filter.get("description").asString().startsWith("Filter")) {
      filter = filter.get("inputs").get(0);
    }
    assertThat(List.of("rowsIn", "rowsOut", "failures"))
        .extracting(filter::get)
        .extracting(JsonNode::asInt)
        .containsExactly(4, 2, 1);
    assertThat(served.get("/queries").json().findValues("plan")).isEmpty();
  }

  @Test
  void callsThatOnlyLookAreAnsweredWhileAnOutputHoldsTheEngine() throws InterruptedException {
    try (Hook hook = new Hook();
        Served held =
            new Served(settings -> {
              settings.patience = Duration.ofMillis(50);
              settings.permissions(
                  new Permissions(
                      List.of(), List.of(), List.of(), List.of(), List.of(hook.address())));
            })) {
      hook.status = 503;
      held.put(
              "a",
              "CREATE STREAM s (v INT); SELECT v FROM s INTO HTTP '%s' WITH (retries = 20, retry_delay = '50 ms')"
                  .formatted(hook.address()))
          .is(201);
      await().until(() -> held.get("/metrics").body().contains("millrace_engine_held 0"));
      Thread sender = Thread.startVirtualThread(() -> held.post("/streams/s", "v\n1"));
      await().until(() -> !held.log.isEmpty());

      assertThat(List.of("/status", "/queries/q1", "/rejections", "/applications"))
          .allSatisfy(path -> assertThat(held.get(path).is(503).error()).contains(hook.address()));
      assertThat(held.get("/metrics").is(200).body())
          .contains("millrace_engine_held 1", "millrace_query_running{query=\"q1\"} 1");
      hook.status = 204;
      sender.join();
      assertThat(hook.bodies).hasSize(1);
    }
  }

  @Test
  void aStreamAccountsForEveryRow() {
    JsonNode stream = served.get("/streams/sales").json();

    assertThat(List.of("/rowsIn", "/rowsOut", "/rejectedBy/malformed", "/rejectedBy/late"))
        .extracting(field -> stream.at(field).asInt())
        .containsExactly(6, 4, 1, 1);
    assertThat(stream.at("/columns/1/path").asString()).isEqualTo("$.sum.net");
    assertThat(served.get("/streams").json()).contains(stream);
    assertThat(served.get("/status").json().get("streams")).contains(stream);
  }

  @Test
  void rejectedRowsComeNewestFirst() {
    assertThat(served.get("/rejections?source=sales").json().findValuesAsString("reason"))
        .containsExactly("late", "malformed", "failed");
    assertThat(served.get("/rejections?query=shares").json().findValuesAsString("detail"))
        .singleElement()
        .asString()
        .contains("division by zero");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/queries/share", "/streams/sale"})
  void anUnknownNameIsAnsweredWithThoseThereAre(String path) {
    assertThat(served.get(path).is(404).error())
        .contains(path.substring(path.lastIndexOf('/') + 1) + "s");
  }

  @Test
  void derivedStreamsAreNamedAfterTheirApplication() {
    served.put("audit", "CREATE QUERY faults AS SELECT reason FROM rejected_rows").is(201);

    assertThat(served.get("/queries/faults").json().at("/inputs/0").asString())
        .isEqualTo("audit.rejected_rows");
    assertThat(served.get("/streams/audit.rejected_rows").json().get("kind").asString())
        .isEqualTo("derived");
  }

  @Test
  void latencyIncludesTheTimeWithinARequest() {
    AtomicLong ticks = new AtomicLong();
    try (Served ticking =
        new Served(
            settings -> settings.clock(() -> Served.START.plusMillis(ticks.incrementAndGet())))) {
      ticking.put("echo", "CREATE STREAM s (n INT); CREATE QUERY echo AS SELECT n FROM s").is(201);
      ticking.get("/status").is(200);
      ticking.post("/streams/s", "{\"n\": 1}").is(200);

      assertThat(ticking.get("/queries/echo").json().at("/latencySeconds/max").asDouble())
          .isPositive();
    }
  }

  @Test
  void aStoppedQueryKeepsItsCountersAndWaitsForNothing() {
    served
        .put(
            "idle",
            "CREATE STREAM ticks (n INT); CREATE QUERY kept AS SELECT n FROM ticks [ROWS 100]")
        .is(201);
    served.post("/streams/ticks", "{\"n\": 1}\n".repeat(100)).is(200);
    served.post("/applications/idle/stop", "").is(200);

    JsonNode query = served.get("/queries/kept").json();
    assertThat(query.get("state").asString()).isEqualTo("stopped");
    assertThat(query.get("rowsOut").asInt()).isEqualTo(100);
    assertThat(query.get("stateBytes").asInt()).isPositive();
    assertThat(query.get("waitsFor").isNull()).isTrue();
    assertThat(served.get("/metrics").body())
        .contains("millrace_query_running{query=\"kept\"} 0.0");
  }

  @Test
  void prometheusAndJmxHaveTheCounters() throws JMException {
    assertThat(served.get("/metrics").body().lines())
        .contains(
            "millrace_stream_rows_in_total{stream=\"sales\"} 6.0",
            "millrace_stream_rows_rejected_total{reason=\"late\",stream=\"sales\"} 1.0",
            "millrace_query_watermark_lag_seconds{query=\"shares\"} 30.0");

    MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
    ObjectName name =
        new ObjectName("io.millrace:name=millraceStreamRowsIn.stream.sales,type=meters");
    assertThat(beans.getAttribute(name, "Count")).isEqualTo(6L);
  }

  @Test
  void aNameStaysTextInMetricsWhichGoWithIt() {
    served.put("odd", "CREATE QUERY \"a\"\"} 1*,c=d\" AS SELECT amount FROM sales").is(201);
    assertThat(served.get("/metrics").body().lines())
        .contains("millrace_query_running{query=\"a\\\"} 1*,c=d\"} 1.0");

    served.delete("odd").is(204);
    assertThat(served.get("/metrics").body()).doesNotContain("c=d");
    assertThat(ManagementFactory.getPlatformMBeanServer().queryNames(null, null).toString())
        .doesNotContain("c=d");
  }

  @ParameterizedTest
  @CsvSource({
    "/streams/sales, '', Stream",
    "/queries, /0, Query",
    "/queries/shares, /plan, Operator",
    "/rejections, /0, Rejection"
  })
  void theDescriptionHasEveryField(String path, String part, String schema) {
    JsonNode described =
        served.get("/openapi.json").json().at("/components/schemas/" + schema + "/properties");

    assertThat(served.get(path).json().at(part).propertyNames())
        .containsExactlyInAnyOrderElementsOf(described.propertyNames());
  }

  private static HttpResponse<String> withoutToken(String path) {
    HttpRequest request = HttpRequest.newBuilder(served.server.address().resolve(path)).build();
    return Served.CLIENT.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
  }

  @Test
  void theConsoleNeedsNoTokenAndNothingFromElsewhere() {
    HttpResponse<String> page = withoutToken("/");

    assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
        .startsWith("default-src 'none'; script-src 'self';")
        .doesNotContain("unsafe", "http", "*");
    assertThat(Pattern.compile("(?:src|href)=\"([^\"]*)\"").matcher(page.body()).results())
        .isNotEmpty()
        .allSatisfy(
            link -> assertThat(withoutToken("/" + link.group(1)).statusCode()).isEqualTo(200));
  }
}
