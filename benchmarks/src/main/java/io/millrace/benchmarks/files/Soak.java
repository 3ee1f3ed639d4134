package io.millrace.benchmarks.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.util.FileUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Runs a server in a small heap with keys that pass, bad rows, edits and checkpoints, and with one
 * query whose state has no bound.
 */
public final class Soak {
  private static final int ROWS_PER_SECOND = 10_000;
  private static final int SECONDS_BETWEEN_EDITS = 5;
  private static final Instant START = Instant.parse("2025-01-01T00:00:00Z");

  private final SplittableRandom random = new SplittableRandom();
  private final ServerProcess server;
  private final Path counts;
  private long sent;
  private long bad;

  /** The second in which the query without a bound was seen to have failed. */
  private long failedAt = -1;

  private Soak(ServerProcess server, Path counts) {
    this.server = server;
    this.counts = counts;
  }

  /** Prints the live heap of each minute, and then the account. False if that does not balance. */
  public static boolean run(Duration length) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("millrace-soak");
    Path counts = folder.resolve("counts.csv");
    Path file =
        Files.writeString(
            folder.resolve("visits.cql"),
            """
            CREATE STREAM visits (ts TIMESTAMP, visitor VARCHAR, cents INT) TIME BY ts LATENESS 2 SECONDS;
            CREATE QUERY counts AS SELECT COUNT(*) FROM visits [TUMBLE 1 SECOND] INTO FILE '%s' WITH (header = false);
            CREATE QUERY stays AS SELECT visitor, SUM(cents) FROM visits [PARTITION BY visitor SESSION 5 SECONDS];
            CREATE QUERY pairs AS SELECT a.visitor FROM visits a JOIN visits b WITHIN 3 SECONDS ON a.visitor = b.visitor;
            CREATE QUERY rises AS SELECT * FROM visits MATCH_RECOGNIZE (PARTITION BY visitor
              MEASURES b.cents AS cents PATTERN (a b) WITHIN 5 SECONDS DEFINE b AS cents > a.cents)
            """
                .formatted(counts));
    String cql = Path.of(System.getProperty("millrace.root"), "cql").toString();
    FileBenchmark.execute(List.of(cql, "--version"), folder.resolve("log")); // builds it
    List<String> command =
        List.of(
            "env",
            "CQL_JAVA_OPTS=-XX:+UseSerialGC -Xmx256m",
            cql,
            "serve",
            file.toString(),
            "--port=0",
            "--checkpoint-every=5s",
            "--state=" + folder.resolve("state"));
    try (ServerProcess server = new ServerProcess(command)) {
      Soak soak = new Soak(server, counts);
      soak.load(length);
      return soak.balances();
    } finally {
      FileUtils.deleteDirectory(folder.toFile());
    }
  }

  private void load(Duration length) throws IOException {
    put(
        "hoard",
        "CREATE QUERY hoard AS SELECT visitor, COUNT(*) FROM visits GROUP BY visitor, cents, ts");
    long start = System.nanoTime();
    for (long second = 1; second <= length.toSeconds(); second++) {
      sendRows(second);
      if (failedAt < 0 && get("/queries/hoard").get("state").asString().equals("failed")) {
        failedAt = second;
        System.out.println(
            "second " + second + "\t" + get("/queries/hoard").get("failure").asString());
      }
      if (second % SECONDS_BETWEEN_EDITS == 0) {
        edit(second);
      }
      if (second % 60 == 0) {
        System.out.println("minute " + second / 60 + "\t" + (server.liveHeap() >> 20) + " MB");
      }
      LockSupport.parkNanos(start + Duration.ofSeconds(second).toNanos() - System.nanoTime());
    }
  }

  /** A visitor comes for a second or two, and never again. */
  private void sendRows(long second) throws IOException {
    StringBuilder rows = new StringBuilder();
    for (int i = 0; i < ROWS_PER_SECOND; i++, sent++) {
      boolean isBad = random.nextInt(100) == 0;
      bad += isBad ? 1 : 0;
      rows.append(
          "{\"ts\": \"%s\", \"visitor\": \"v%d\", \"cents\": %s}\n"
              .formatted(
                  START.plusSeconds(second).plusMillis(random.nextInt(1_000)),
                  sent / 4 + random.nextInt(ROWS_PER_SECOND / 4),
                  isBad ? "\"many\"" : random.nextInt(1_000)));
    }
    ServerProcess.Answer answer =
        server.call("POST", "/streams/visits", rows.toString().getBytes(UTF_8));
    if (!List.of(200, 422, 500).contains(answer.status())) {
      throw answer.fault();
    }
  }

  /** A failed query is left for a while, to show that the others go on beside it. */
  private void edit(long second) throws IOException {
    long rounds = failedAt < 0 ? -1 : (second - failedAt) / SECONDS_BETWEEN_EDITS;
    if (rounds == 2) {
      server.call("DELETE", "/applications/hoard", new byte[0]).require();
    } else if (rounds < 0 || rounds > 2) {
      put(
          "alerts",
          """
          CREATE QUERY big AS SELECT visitor FROM visits [RANGE 10 SECONDS] GROUP BY visitor HAVING SUM(cents) > %d;
          CREATE QUERY passing%1$d AS SELECT MEDIAN(cents) FROM visits [ROWS %1$d]
          """
              .formatted(second));
    }
  }

  private boolean balances() throws IOException {
    server.post("/streams/visits/heartbeat", "{\"time\": \"2026-01-01\"}".getBytes(UTF_8));
    JsonNode stream = get("/streams/visits");
    long counted =
        Files.readAllLines(counts).stream()
            .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(',') + 1)))
            .sum();
    long read = stream.get("rowsIn").asLong();
    long rejected = stream.get("rejected").asLong();
    System.out.printf(
        "sent\t%d\tread\t%d%nbad\t%d\trejected\t%d%ngood\t%d\tcounted\t%d%n",
        sent, read, bad, rejected, sent - bad, counted);
    return read == sent
        && rejected == bad
        && counted == sent - bad
        && failedAt >= 0
        && get("/queries")
            .valueStream()
            .allMatch(query -> query.get("state").asString().equals("running"));
  }

  private void put(String application, String text) throws IOException {
    server.call("PUT", "/applications/" + application, text.getBytes(UTF_8)).require();
  }

  private JsonNode get(String path) throws IOException {
    return JsonMapper.shared().readTree(server.call("GET", path, new byte[0]).require());
  }
}
