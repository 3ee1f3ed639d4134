package io.millrace.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;

@Timeout(60)
class StreamsTest {
  private static final int LIMIT = 1 << 20;
  private static final String ROW = "{\"k\":\"a\",\"v\":1}\n";

  @AutoClose private final Served served = new Served(settings -> settings.maxBody(LIMIT));

  @BeforeEach
  void deploy() {
    served
        .put(
            "a",
            """
            CREATE STREAM s (k VARCHAR NOT NULL, v INT);
            CREATE QUERY total AS SELECT SUM(v) AS v FROM s;
            CREATE QUERY latest AS SELECT k FROM s [ROWS 1];
            CREATE STREAM t (ts TIMESTAMP FORMAT 'epoch_seconds') TIME BY ts;
            CREATE QUERY counts AS SELECT COUNT(*) AS n FROM t [TUMBLE 10];\
            """)
        .is(201);
  }

  private void totalIs(int expected) {
    assertThat(served.snapshot("total")).containsExactly("{\"v\":" + expected + "}");
  }

  @Test
  void takesEveryWayOfWritingRowsWithOrWithoutItsType() {
    List<List<String>> bodies =
        List.of(
            List.of("application/json", "{\"k\":\"a\",\"v\":3}"),
            List.of("application/json", "{\"k\":\"a\",\n \"v\":3}"),
            List.of("application/json", "\uFEFF{\r\n  \"K\": \"a\",\r\n  \"v\": 3\r\n}\r\n"),
            List.of("application/json", "[{\"k\":\"a\",\"v\":1}, {\"k\":\"b\",\"v\":2}]"),
            List.of("application/json", "{\"k\":\"a\",\"v\":1}{\"k\":\"b\",\"v\":2}"),
            List.of("application/x-ndjson", ROW + "\n" + ROW + ROW),
            List.of("text/csv", "v,k,more\r\n1,\"a\nb\",x\r\n2,b,y"),
            List.of("text/csv; charset=utf-8", "k;v\na;3\n"),
            List.of("text/tab-separated-values", "k\tv\na\t3\n"));
    for (List<String> body : bodies) {
      served.post("/streams/s", body.get(1), "Content-Type", body.get(0)).is(200);
      served
          .post("/streams/S", body.get(1), "Content-Type", "application/x-www-form-urlencoded")
          .is(200);
    }
    totalIs(6 * bodies.size());
  }

  @Test
  void namesEachRejectedRowAndTakesTheOthers() {
    JsonNode receipt =
        served
            .post("/streams/s", ROW + "\n{\"k\":\"a\",\"v\":1x\n{\"v\":5}\n" + ROW)
            .is(422)
            .json();
    assertThat(receipt.get("accepted").asInt()).isEqualTo(2);
    assertThat(receipt.findValuesAsString("position")).containsExactly("2", "3");
    assertThat(receipt.findValuesAsString("line")).containsExactly("3", "4");
    assertThat(receipt.findValuesAsString("detail").get(1)).contains("k", "NULL");

    assertThat(
            served
                .post("/streams/s", "{\"k\":\n" + ROW + "{}")
                .is(422)
                .json()
                .findValuesAsString("line"))
        .containsExactly("1", "3");

    JsonNode inArray =
        served.post("/streams/s", "[{\"k\":\"a\",\"v\":1},7,{\"k\":\"a\",\"v\":1}").is(422).json();
    assertThat(inArray.findValuesAsString("position")).containsExactly("2", "4");
    assertThat(inArray.findValuesAsString("detail").get(1)).contains("cut short");
    totalIs(5);
  }

  @Test
  void aFloodOfBadRowsIsCountedInFullAndListedInPart() {
    served.put("b", "CREATE QUERY bad AS SELECT COUNT(*) AS n FROM rejected_rows").is(201);
    JsonNode receipt = served.post("/streams/s", "{}\n".repeat(12_000)).is(422).json();
    assertThat(receipt.get("rejected")).hasSize(10_000);
    assertThat(receipt.get("unlisted").asInt()).isEqualTo(2_000);
    assertThat(served.snapshot("bad")).containsExactly("{\"n\":12000}");
    assertThat(served.log).hasSize(11);
  }

  @Test
  void refusesWhatIsWrongAsAWhole() {
    assertThat(served.post("/streams/s", "k,w\na,1").is(400).error()).contains("needs 'v'");
    assertThat(served.post("/streams/s", "k=a").is(400).error()).endsWith("the headers are 'k=a'");
    assertThat(served.post("/streams/s", "k,v,wa,1,2").is(200).body()).contains("has no rows");
    assertThat(served.post("/applications/a", "x").is(405).error()).contains("PUT");
    assertThat(served.post("/streams/s", "").is(400).error()).contains("empty");
    assertThat(served.post("/streams/x", ROW).is(404).error()).contains("'s', 't'");
    served.post("/streams/s", ROW, "Content-Encoding", "br").is(415);
    served.post("/streams/s", ROW, "Content-Encoding", "gzip").is(400);
    served.post("/streams/s", ROW, "Content-Type", "text/csv; charset=unheard-of").is(415);
    served.post("/streams/s", ROW, "Content-Type", "multipart/form-data; boundary=b").is(415);
    assertThat(served.snapshot("total")).isEmpty();
  }

  @Test
  void readsTheCharsetThatIsNamedAndGuessesNone() {
    byte[] body = "k,v\nKöln,1".getBytes(ISO_8859_1);
    served.call("POST", "/streams/s", body).is(422);
    served.call("POST", "/streams/s", body, "Content-Type", "text/csv; charset=ISO-8859-1").is(200);
    assertThat(served.snapshot("latest")).containsExactly("{\"k\":\"Köln\"}");
  }

  @Test
  void holdsABodyToTheLimitHoweverItIsSent() throws IOException {
    String full = ROW.repeat(LIMIT / ROW.length());
    assertThat(full).hasSize(LIMIT);
    for (String text : List.of(ROW.repeat(20_000), full, full + " ")) {
      byte[] body = text.getBytes(UTF_8);
      int status = body.length > LIMIT ? 413 : 200;
      served.call("POST", "/streams/s", body).is(status);
      served.call("POST", "/streams/s", gzip(body), "Content-Encoding", "gzip").is(status);
      Served.send(
              served
                  .request("/streams/s")
                  .POST(
                      HttpRequest.BodyPublishers.ofInputStream(
                          () -> new ByteArrayInputStream(body))))
          .is(status);
    }
    totalIs(3 * (20_000 + LIMIT / ROW.length()));
  }

  private static byte[] gzip(byte[] plain) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write(plain);
    }
    return packed.toByteArray();
  }

  @Test
  void aHeartbeatClosesWindowsAndMakesRowsLate() throws IOException {
    try (Served.Events counts = served.results("counts")) {
      served.post("/streams/t", "ts\n1\n2").is(200);
      served.post("/streams/t/heartbeat", "{\"time\":\"1970-01-01T00:00:10Z\"}").is(200);
      assertThat(counts.next()).isEqualTo("{\"n\":2}");
    }
    assertThat(
            served
                .post("/streams/t", "ts\n9\n4000000000")
                .is(422)
                .json()
                .findValuesAsString("reason"))
        .containsExactly("late", "ahead");
    for (String wrong :
        List.of(
            "", "null", "{}", "{\"time\":\"\"}", "{\"time\":12}", "{\"tiem\":\"2024-01-01\"}")) {
      served.post("/streams/t/heartbeat", wrong).is(400);
    }
    served.post("/streams/s/heartbeat", "{\"time\":\"2024-01-01\"}").is(409);
  }

  @Test
  void aRepeatedKeyGetsTheFirstAnswerAndAddsNoRows() {
    Served.Reply first = served.post("/streams/s", ROW + "{}", "Idempotency-Key", "1").is(422);
    assertThat(served.post("/streams/s", ROW + "{}", "Idempotency-Key", "1")).isEqualTo(first);
    served.post("/streams/s", ROW, "Idempotency-Key", "1").is(409);
    served.post("/streams/s", ROW, "Idempotency-Key", "2").is(200);
    totalIs(2);
  }

  @Test
  void takesRowsFromManySendersAtOnce() {
    List<Thread> senders =
        IntStream.range(0, 8)
            .mapToObj(i ->
                new Thread(() ->
                    IntStream.range(0, 10)
                        .forEach(n -> served.post("/streams/s", ROW.repeat(5_000)))))
            .toList();
    senders.forEach(Thread::start);
    assertThat(senders).allSatisfy(Thread::join);
    totalIs(400_000);
  }
}
