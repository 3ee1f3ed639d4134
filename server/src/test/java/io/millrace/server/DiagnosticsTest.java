package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.lang.management.ManagementFactory;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiagnosticsTest {
  private static Site site;

  @BeforeAll
  static void start() throws Exception {
    site = new Site(new Settings(Site.TOKEN).clock(() -> Instant.parse("2024-03-01T09:02:00Z")));
    site.deploy(
        "shop",
        """
        CREATE STREAM sales (ts TIMESTAMP, amount INT PATH '$.sum.net') TIME BY ts;
        CREATE QUERY shares AS
          SELECT amount, COUNT(*) AS n FROM sales [TUMBLE 1 MINUTE] WHERE 100 / amount > 10
          GROUP BY amount;
        """);
    site.get("/status");
    site.send(
        "sales",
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
    site.close();
  }

  @Test
  void aQueryShowsItsCountersItsPlanAndWhatItWaitsFor() throws Exception {
    JsonNode query = site.get("/queries/SHARES");

    assertThat(query.get("application").asText()).isEqualTo("shop");
    assertThat(List.of("/rowsIn", "/rowsOut", "/rejected", "/watermarkLagSeconds"))
        .extracting(field -> query.at(field).asInt())
        .containsExactly(4, 1, 1, 30);
    assertThat(query.at("/latencySeconds/median").asInt()).isEqualTo(60);
    assertThat(query.at("/waitsFor/due").asText()).contains("09:02:00");

    JsonNode filter = query.get("plan");
    while (!filter.get("description").asText().startsWith("Filter")) {
      filter = filter.get("inputs").get(0);
    }
    assertThat(List.of("rowsIn", "rowsOut", "failures"))
        .extracting(filter::get)
        .extracting(JsonNode::asInt)
        .containsExactly(4, 2, 1);
    assertThat(site.get("/queries").findValues("plan")).isEmpty();
  }

  @Test
  void aStreamAccountsForEveryRow() throws Exception {
    JsonNode stream = site.get("/streams/sales");

    assertThat(List.of("/rowsIn", "/rowsOut", "/rejectedBy/malformed", "/rejectedBy/late"))
        .extracting(field -> stream.at(field).asInt())
        .containsExactly(6, 4, 1, 1);
    assertThat(stream.at("/columns/1/path").asText()).isEqualTo("$.sum.net");
    assertThat(site.get("/streams")).contains(stream);
    assertThat(site.get("/status").get("streams")).contains(stream);
  }

  @Test
  void rejectedRowsComeNewestFirst() throws Exception {
    assertThat(site.get("/rejections?source=sales").findValuesAsText("reason"))
        .containsExactly("late", "malformed", "failed");
    assertThat(site.get("/rejections?query=shares").findValuesAsText("detail"))
        .singleElement()
        .asString()
        .contains("division by zero");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/queries/share", "/streams/sale"})
  void anUnknownNameIsAnsweredWithThoseThereAre(String path) throws Exception {
    HttpResponse<String> answer = site.call("GET", path, "");

    assertThat(answer.statusCode()).isEqualTo(404);
    assertThat(answer.body()).contains(path.substring(path.lastIndexOf('/') + 1) + "s");
  }

  @Test
  void derivedStreamsAreNamedAfterTheirApplication() throws Exception {
    site.deploy("audit", "CREATE QUERY faults AS SELECT reason FROM rejected_rows");

    assertThat(site.get("/queries/faults").at("/inputs/0").asText())
        .isEqualTo("audit.rejected_rows");
    assertThat(site.get("/streams/audit.rejected_rows").get("kind").asText()).isEqualTo("derived");
  }

  @Test
  void aStoppedApplicationIsStillListed() throws Exception {
    site.deploy("idle", "CREATE STREAM ticks (n INT); CREATE QUERY echo AS SELECT n FROM ticks");
    site.call("POST", "/applications/idle/stop", "");

    assertThat(site.get("/queries/echo").get("state").asText()).isEqualTo("stopped");
    assertThat(site.get("/streams/ticks").at("/columns/0/name").asText()).isEqualTo("n");
  }

  @Test
  void prometheusAndJmxHaveTheCounters() throws Exception {
    assertThat(site.call("GET", "/metrics", "").body().lines())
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
  void aNameStaysTextInMetricsWhichGoWithIt() throws Exception {
    site.deploy("odd", "CREATE QUERY \"a\"\"} 1*,c=d\" AS SELECT amount FROM sales");
    assertThat(site.call("GET", "/metrics", "").body().lines())
        .contains("millrace_query_running{query=\"a\\\"} 1*,c=d\"} 1.0");

    site.call("DELETE", "/applications/odd", "");
    assertThat(site.call("GET", "/metrics", "").body()).doesNotContain("c=d");
    assertThat(ManagementFactory.getPlatformMBeanServer().queryNames(null, null).toString())
        .doesNotContain("c=d");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/status",
        "/streams",
        "/streams/sales",
        "/queries",
        "/queries/shares",
        "/rejections",
        "/metrics"
      })
  void dataNeedsTheToken(String path) throws Exception {
    assertThat(site.withoutToken(path).statusCode()).isEqualTo(401);
  }

  @Test
  void theConsoleNeedsNoTokenAndNothingFromElsewhere() throws Exception {
    HttpResponse<String> page = site.withoutToken("/");

    assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
        .startsWith("default-src 'none'; script-src 'self';")
        .doesNotContain("unsafe", "http", "*");
    assertThat(Pattern.compile("(?:src|href)=\"([^\"]*)\"").matcher(page.body()).results())
        .isNotEmpty()
        .allSatisfy(
            link -> assertThat(site.withoutToken("/" + link.group(1)).statusCode()).isEqualTo(200));
  }
}
