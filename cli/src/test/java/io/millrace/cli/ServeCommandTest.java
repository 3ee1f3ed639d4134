package io.millrace.cli;

import static io.millrace.cli.Outcome.cql;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class ServeCommandTest {
  private static final int KILLS = Integer.getInteger("kills", 5);
  private static final int ROWS_A_REQUEST = 50;
  private static final String SCRIPT =
      """
      CREATE STREAM s (ts TIMESTAMP FORMAT 'epoch_millis', k INT, n INT) TIME BY ts LATENESS 30 MILLISECONDS;
      CREATE QUERY copied AS SELECT n FROM s INTO FILE 'out/copied.csv';
      CREATE QUERY sums AS SELECT k, SUM(n) AS n FROM s [HOP 1 SECOND EVERY 100 MILLISECONDS] GROUP BY k
        ORDER BY k INTO FILE 'out/sums.jsonl';\
      """;

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  @TempDir private Path directory;
  private Process server;
  private String address;
  private String token;

  private void serve() throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            Cql.class.getName(),
            "serve",
            "--port=0",
            "--state=state",
            "--checkpoint-every=50ms",
            "--allow-write=out");
    builder.environment().remove("CQL_TOKEN");
    server = builder.directory(directory.toFile()).start();
    BufferedReader lines = server.errorReader(UTF_8);
    String first = lines.readLine();
    assertThat(first).startsWith("listening on http://127.0.0.1:");
    address = first.replace("listening on ", "");
    token = lines.readLine().replace("token: ", "");
  }

  @AfterEach
  void kill() throws InterruptedException {
    if (server != null) {
      server.destroyForcibly().waitFor();
    }
  }

  private void call(String method, String path, String key, String body)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(address + path))
            .headers("Authorization", "Bearer " + token, "Idempotency-Key", key)
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    HttpResponse<String> answer = client.send(request, HttpResponse.BodyHandlers.ofString());
    assertThat(answer.statusCode()).as(answer.body()).isIn(200, 201);
  }

  /** Some are out of order, so that rows wait for the watermark at every kill. */
  private static String rows(int request) {
    return IntStream.range(request * ROWS_A_REQUEST, (request + 1) * ROWS_A_REQUEST)
        .mapToObj(n -> "{\"ts\":%d,\"k\":%d,\"n\":%d}\n".formatted(1000 + n - n % 3 * 10, n % 7, n))
        .collect(joining());
  }

  private void send(int request) throws IOException, InterruptedException {
    call("POST", "/streams/s", "request " + request, rows(request));
  }

  @Test
  void httpToAFileLosesAndRepeatsNothingAcrossKills() throws Exception {
    Random random = new Random(9);
    Files.createDirectory(directory.resolve("out"));
    serve();
    call("PUT", "/applications/a", "", SCRIPT);
    int answered = 0;
    for (int kill = 0; kill < KILLS; kill++) {
      send(answered++);
      CompletableFuture.delayedExecutor(random.nextInt(600), TimeUnit.MILLISECONDS)
          .execute(server::destroyForcibly);
      try {
        for (; ; answered++) {
          send(answered);
        }
      } catch (IOException e) {
        assertThat(server.waitFor()).isNotZero();
      }
      serve();
      send(answered - 1);
    }
    send(answered++);
    call("POST", "/streams/s/heartbeat", "", "{\"time\": \"2000-01-01\"}");
    server.toHandle().destroy();
    server.waitFor();
    assertThat(server.errorReader(UTF_8).lines()).allMatch(line -> line.startsWith("console: "));

    Path unbroken = Files.createDirectories(directory.resolve("unbroken/out")).getParent();
    Path input =
        Files.writeString(
            unbroken.resolve("s.jsonl"),
            IntStream.range(0, answered).mapToObj(ServeCommandTest::rows).collect(joining()));
    assertThat(
            cql(
                    "run",
                    Files.writeString(unbroken.resolve("a.cql"), SCRIPT),
                    "--drain",
                    "--input",
                    "s=" + input)
                .status())
        .isZero();
    for (String file : List.of("out/copied.csv", "out/sums.jsonl")) {
      assertThat(directory.resolve(file))
          .isNotEmptyFile()
          .hasSameBinaryContentAs(unbroken.resolve(file));
    }
  }

  @Test
  void aWrongStartIsAUsageError() throws IOException {
    Path wrong = Files.writeString(directory.resolve("wrong.cql"), "SELECT v FROM s");
    Outcome outcome = cql("serve", "--port=0", wrong);
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("wrong.cql:1:15: error");
    assertThat(cql("serve", "--port=0", directory.resolve("none.cql")).status()).isEqualTo(2);
    assertThat(cql("serve", "--port=70000").status()).isEqualTo(2);
    assertThat(cql("serve", "--reset=q").status()).isEqualTo(2);
  }
}
