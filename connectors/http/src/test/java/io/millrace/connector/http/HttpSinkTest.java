package io.millrace.connector.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.millrace.Millrace;
import io.millrace.api.Deployment;
import io.millrace.api.DeploymentException;
import io.millrace.api.Ending;
import io.millrace.api.Endpoint;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.spi.Reach;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Element;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

class HttpSinkTest {
  private static final String AWKWARD =
      "<script>alert('x')</script>\r\nX: 1\", \"admin\": true, \\ {{n}} {{rows}} a&b=c é😀";

  private record Call(String line, Headers headers, String body, long nanos) {}

  private interface Answer {
    void give(HttpExchange exchange) throws IOException;
  }

  private final List<Call> calls = new CopyOnWriteArrayList<>();
  private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
  private final List<String> warnings = new ArrayList<>();
  private final Engine engine = Millrace.newEngine(new EngineOptions().onWarning(warnings::add));
  private HttpServer server;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::take);
    server.start();
  }

  private void take(HttpExchange exchange) throws IOException {
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    String line = exchange.getRequestMethod() + " " + exchange.getRequestURI();
    calls.add(new Call(line, exchange.getRequestHeaders(), body, System.nanoTime()));
    (answers.isEmpty() ? status(204) : answers.remove()).give(exchange);
  }

  private static Answer status(int code, String... header) {
    return exchange -> {
      if (header.length > 0) {
        exchange.getResponseHeaders().add(header[0], header[1]);
      }
      exchange.sendResponseHeaders(code, -1);
      exchange.close();
    };
  }

  @AfterEach
  void stop() {
    engine.close();
    server.stop(0);
  }

  private Deployment deploy(String options) {
    return deploy("SELECT text, n FROM s", options);
  }

  private Deployment deploy(String query, String options) {
    return engine.deploy(
        engine.compile(
            "CREATE STREAM s (ts TIMESTAMP, text VARCHAR, n INT) TIME BY ts;"
                + " CREATE QUERY q AS %s INTO HTTP 'http://127.0.0.1:%d/in' WITH (%s)"
                    .formatted(query, server.getAddress().getPort(), options)));
  }

  private void send(String text, Integer n) {
    engine.input("s", Object[].class).send(new Object[] {Instant.EPOCH, text, n});
  }

  private List<String> bodies() {
    return calls.stream().map(Call::body).toList();
  }

  @Test
  void aRowIsOneJsonObject() {
    deploy("method = put, path = '/x?key=k', \"header.X-Token\" = 'abc'");
    send("a", null);

    assertThat(bodies())
        .containsExactly("{\"_time\":\"1970-01-01T00:00:00Z\",\"text\":\"a\",\"n\":null}");
    assertThat(calls.get(0).line).isEqualTo("PUT /in/x?key=k");
    assertThat(calls.get(0).headers.get("X-Token")).containsExactly("abc");
    assertThat(calls.get(0).headers.get("Content-Type")).containsExactly("application/json");
  }

  @Test
  void rowsThatComeTogetherGoInBatches() {
    deploy(
        "SELECT n FROM s [TUMBLE 1 MINUTE] ORDER BY n",
        "batch = 2, body = '{\"v\":{{n}}}', envelope = '{\"series\":{{rows}}}'");
    List.of(1, 2, 3).forEach(n -> send("", n));
    engine.endInput(Ending.AT_LAST_ROW);

    assertThat(bodies())
        .containsExactly("{\"series\":[{\"v\":1},{\"v\":2}]}", "{\"series\":[{\"v\":3}]}");
  }

  @Test
  void largeRowsEndABatchEarly() {
    deploy("SELECT text FROM s [TUMBLE 1 MINUTE]", "batch = 1000");
    List.of(1, 2, 3).forEach(n -> send("x".repeat(600_000), n));
    engine.endInput(Ending.AT_LAST_ROW);

    assertThat(bodies()).extracting(body -> body.length() / 600_000).containsExactly(2, 1);
  }

  @Test
  void textStaysTextInJson() throws IOException {
    deploy("body = '{\"said\": \"\\\"{{text}}\\\" \\\\{{n}}\", \"raw\": {{text}}, \"n\": {{n}}}'");
    send(AWKWARD, null);

    JsonNode body = new ObjectMapper().readTree(bodies().get(0));
    assertThat(body.propertyNames()).containsExactly("said", "raw", "n");
    assertThat(body.get("said").asString()).isEqualTo('"' + AWKWARD + "\" \\");
    assertThat(body.get("raw").asString()).isEqualTo(AWKWARD);
    assertThat(body.get("n").isNull()).isTrue();
  }

  @Test
  void textStaysTextInXml() throws Exception {
    deploy("content_type = 'text/xml', body = '<a b=''{{text}}''>{{text}}</a>'");
    send(AWKWARD, 1);

    Element root =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(bodies().get(0).getBytes(UTF_8)))
            .getDocumentElement();
    assertThat(root.getAttribute("b")).isEqualTo(AWKWARD);
    assertThat(root.getTextContent()).isEqualTo(AWKWARD);
  }

  @Test
  void textStaysTextInAForm() {
    deploy("content_type = 'application/x-www-form-urlencoded', body = 't={{text}}&n={{n}}'");
    send(AWKWARD, 1);

    assertThat(bodies().get(0).split("&"))
        .extracting(pair -> URLDecoder.decode(pair, UTF_8))
        .containsExactly("t=" + AWKWARD, "n=1");
  }

  @Test
  void textStaysOnItsLine() {
    deploy("content_type = 'text/plain', body = '{{text}} {{n}}'");
    send("a\r\nb", 1);

    assertThat(bodies()).containsExactly("a\\r\\nb 1\n");
  }

  @Test
  void aBusyOrSilentServiceGetsTheSameRequestAgain() {
    answers.addAll(List.of(status(503), exchange -> {}, HttpExchange::close));
    deploy("retry_delay = '1 ms', timeout = '1 second', retries = 9, body = '{{n}}'");
    send("", 1);
    send("", 2);

    assertThat(bodies()).startsWith("1", "1", "1", "1").endsWith("2");
    assertThat(calls.stream().map(call -> call.headers.get("Idempotency-Key")).distinct())
        .hasSize(2);
    assertThat(warnings.get(0)).endsWith("it answered with status 503; trying again");
  }

  @Test
  void retryAfterIsHonoured() {
    answers.add(status(429, "Retry-After", "1"));
    deploy("retry_delay = '1 ms'");
    send("", 1);

    assertThat(calls.get(1).nanos - calls.get(0).nanos).isGreaterThanOrEqualTo(1_000_000_000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          400 | X           | x                             | 1 | status 400
          307 | Location    | /elsewhere                    | 1 | redirects are not followed
          503 | Retry-After | soon                          | 3 | status 503 (tried 3 times)
          503 | Retry-After | 3600                          | 1 | a wait of 3600 seconds
          429 | Retry-After | Fri, 31 Dec 2100 23:59:59 GMT | 1 | longer than retry_delay allows
          """)
  void aServiceThatKeepsFailingStopsTheQuery(
      int code, String header, String value, int tries, String cause) {
    List.of(1, 2, 3).forEach(_ -> answers.add(status(code, header, value)));
    Deployment deployment =
        deploy("retries = 2, retry_delay = '1 ms', path = '/s3cret', \"header.K\" = 's3cret'");

    assertThatThrownBy(() -> send("", 1))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageStartingWith("cannot deliver a row to http 'http://127.0.0.1:")
        .hasMessageContaining(cause)
        .hasMessageNotContaining("s3cret");
    send("", 2);
    assertThat(calls).hasSize(tries);
    assertThatThrownBy(() -> deployment.query("q").subscribeToReusedRow(row -> {}))
        .hasMessageContaining("stopped");
  }

  @Test
  void aChangelogMustBeAskedFor() {
    String query = "SELECT COUNT(*) AS c FROM s";
    assertThatThrownBy(() -> deploy(query, "batch = 1")).hasMessageContaining("changelog = true");

    deploy(query, "changelog = true, body = '[{{_op}}, {{c}}]'");
    send("", 1);
    engine.endInput(Ending.AT_LAST_ROW);
    assertThat(bodies()).containsExactly("[\"+\", 1]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          token = 's3cret'                      | has no option 'token'
          body = 's3cret {{txt}}'               | names 'txt', but the columns of q are 'text', 'n'
          body = '"s3cret \\{{text}}"'          | no backslash
          body = '"s3cret {{text}}'             | every string is closed
          content_type = 'text/html'            | a type for which rows can be escaped
          content_type = 'text/plain'           | needs WITH (body
          "header.Host" = 's3cret'              | a header that a client may set
          "header.K" = 's3cret ☃'               | one line of Latin text
          path = ' s3cret'                      | the rest of the URL
          batch = 0                             | from 1 to 1000000
          timeout = 's3cret'                    | a duration
          "header.K" = '${MILLRACE_NOT_SET}'    | MILLRACE_NOT_SET is not set
          """)
  void aWrongOptionIsRefusedWithoutItsValue(String options, String cause) {
    assertThatThrownBy(() -> deploy(options))
        .isInstanceOf(DeploymentException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void aPathCannotChangeThePort() {
    String text =
        "CREATE STREAM s (n INT); SELECT n FROM s INTO HTTP 'http://127.0.0.1' WITH (path = ':%d')"
            .formatted(server.getAddress().getPort());
    assertThatThrownBy(() -> engine.deploy(engine.compile(text)))
        .hasMessageContaining("the rest of the URL");
  }

  @Test
  void itSaysWhatItWouldReach() {
    assertThat(Reach.of(new Endpoint("http", "https://LocalHost/a?b", Map.of("path", "/${HOOK}"))))
        .containsExactly(
            new Reach(Reach.Kind.ADDRESS, "https://localhost:443"),
            new Reach(Reach.Kind.VARIABLE, "HOOK"));
    assertThatThrownBy(
            () -> Reach.of(new Endpoint("http", "http://u:s3cret@localhost/s3cret", Map.of())))
        .hasMessageStartingWith("http 'http://localhost/...' is not a URL");
  }
}
