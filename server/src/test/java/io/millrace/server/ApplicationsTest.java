package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.millrace.server.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@Timeout(60)
class ApplicationsTest {
  private static final String STREAM = "CREATE STREAM s (k VARCHAR, v INT); ";
  private static final String TOTAL =
      "CREATE QUERY total AS SELECT SUM(v) AS v FROM s [RANGE 1 HOUR]";

  @TempDir private Path folder;
  @AutoClose private final Hook hook = new Hook();
  @AutoClose private Served served;

  @BeforeEach
  void serve() {
    served =
        new Served(settings ->
            settings.permissions(
                new Permissions(
                    List.of(folder),
                    List.of(folder),
                    List.of(),
                    List.of(),
                    List.of(hook.address()))));
  }

  private Served.Reply send(int v) {
    return served.post("/streams/s", "k,v\na," + v);
  }

  private Served.Reply order(String application, String order) {
    return served.post("/applications/" + application + "/" + order, "").is(200);
  }

  private List<String> lines(String file) throws IOException {
    return Files.readAllLines(folder.resolve(file)).stream().map(Served::timeless).toList();
  }

  @Test
  void takesParametersInTheAddressOrInJson() {
    String text = STREAM + TOTAL + " WHERE v > :floor";
    assertThat(served.put("a", text).is(400).error()).contains("needs a value for :floor");
    assertThat(served.put("a?floor=1", text).is(400).error()).contains("param.NAME");
    served.put("a?param.floor=1&dry_run=true", text).is(200);
    served.get("/applications/a").is(404);
    served.put("a?param.floor=1", text).is(201);
    served
        .put(
            "A",
            Json.write(
                Map.of("text", text, "parameters", Map.of("floor", 2), "reset", List.of("total"))))
        .is(200);
    JsonNode shown = served.get("/applications/a").json();
    assertThat(shown.get("text").asString()).isEqualTo(text);
    assertThat(shown.at("/parameters/floor").asString()).isEqualTo("2");
    for (String wrong :
        List.of(
            "",
            "{}",
            "{\"text\": []}",
            "{\"txet\": \"\"}",
            "{\"text\": \"\", \"reset\": [null]}")) {
      served.put("b", wrong).is(400);
    }
    served.put("a%20b", STREAM).is(400);
  }

  @Test
  void anEditKeepsStateAndReadersOrElseChangesNothing() throws IOException {
    served.put("a", STREAM + TOTAL + " HAVING SUM(v) > 100").is(201);
    send(30).is(200);
    send(30).is(200);
    try (Served.Events total = served.results("total")) {
      JsonNode wrong = served.put("a", STREAM + "\nSELECT w FROM s").is(400).json();
      assertThat(wrong.at("/diagnostics/0").toString()).contains("\"line\":2,\"column\":8");
      served.put("a", STREAM + TOTAL + " HAVING SUM(v) > 70").is(200);
      send(20).is(200);
      assertThat(total.next()).isEqualTo("{\"_op\":\"+\",\"v\":80}");

      String other =
          STREAM + "CREATE QUERY total AS SELECT k, COUNT(*) AS n FROM s [ROWS 5] GROUP BY k";
      assertThat(served.put("a?dry_run=true", other).is(200).json().findValuesAsString("state"))
          .contains("refused");
      assertThat(served.put("a", other).is(400).error()).contains("reset total");
      assertThat(served.snapshot("total")).containsExactly("{\"v\":80}");
      served.put("a?reset=total", other).is(200);
      assertThat(total.next()).startsWith("end");
      assertThat(served.snapshot("total")).isEmpty();
    }
  }

  @Test
  void noRowIsLostOrRepeatedWhileApplicationsChange() throws IOException {
    String text =
        STREAM
            + TOTAL
            + " HAVING SUM(v) > %d; SELECT v FROM s INTO FILE '"
            + folder.resolve("all.jsonl")
            + "'";
    served.put("a", text.formatted(0)).is(201);
    AtomicBoolean isOver = new AtomicBoolean();
    CompletableFuture<Integer> taken =
        CompletableFuture.supplyAsync(() -> {
          int count = 0;
          while (!isOver.get() || count == 0) {
            int status = send(1).status();
            assertThat(status).isIn(200, 409);
            count += status == 200 ? 1 : 0;
          }
          return count;
        });
    for (int round = 0; round < 10; round++) {
      served.put("a", text.formatted(-round)).is(200);
      served.put("b", "SELECT k FROM s").is(201);
      served.delete("b").is(204);
      order("a", "stop");
      order("a", "start");
    }
    isOver.set(true);
    int rows = taken.join();
    assertThat(served.snapshot("total")).containsExactly("{\"v\":" + rows + "}");
    assertThat(lines("all.jsonl")).hasSize(rows);
  }

  @Test
  void applicationsShareNamesThatMeanOneThing() {
    served
        .put("a", STREAM + "CREATE VIEW big AS SELECT v FROM s WHERE v > 9; SELECT k FROM s")
        .is(201);
    served.put("b", "SELECT SUM(v) AS v FROM big").is(201);
    served.put("c", STREAM + TOTAL).is(201);
    send(1).is(200);
    send(10).is(200);
    assertThat(served.snapshot("q2")).containsExactly("{\"v\":10}");
    assertThat(served.snapshot("total")).containsExactly("{\"v\":11}");

    assertThat(served.put("d", "CREATE STREAM S (v INT)").is(409).error())
        .contains("a declares S otherwise");
    assertThat(served.put("d", TOTAL).is(409).error()).contains("c has a query named total");
    assertThat(served.delete("a").is(409).error()).contains("b uses big");
    assertThat(served.put("a", STREAM + "CREATE VIEW big AS SELECT v FROM s").is(409).error())
        .contains("b uses big");
    served.delete("b").is(204);
    served.delete("a").is(204);
    send(1).is(200);
    assertThat(served.snapshot("total")).containsExactly("{\"v\":12}");
  }

  @Test
  void aFileHasOneWriterAndAStreamOneSource() throws IOException {
    Path data = Files.writeString(folder.resolve("in.csv"), "k,v\n");
    String sourced =
        "CREATE STREAM t (k VARCHAR, v INT) FROM FILE '"
            + data
            + "' WITH (follow = true); SELECT k FROM t";
    String writing = STREAM + "SELECT k FROM s INTO FILE '%s'";
    served.put("a", sourced).is(201);
    served.put("b", writing.formatted(folder.resolve("out.csv"))).is(201);
    served.put("c", sourced).is(409);
    served.put("c", writing.formatted(data)).is(409);
    served.put("c", writing.formatted(folder.resolve("./out.csv"))).is(409);
    served.put("c", writing.formatted(folder.resolve("o{k}.csv"))).is(409);
    assertThat(served.post("/streams/t", "{}").is(409).error()).contains("from a source");
  }

  @Test
  void aStoppedApplicationGoesOnWhereItWas() throws IOException {
    Path data = Files.writeString(folder.resolve("in.csv"), "k,v\na,1\n");
    String stream =
        "CREATE STREAM s (k VARCHAR, v INT) TIME BY ARRIVAL FROM FILE '%s' WITH (follow = true); "
            .formatted(data);
    served.put("a", stream + TOTAL + " INTO FILE '" + folder.resolve("out.jsonl") + "'").is(201);
    await().until(() -> !served.snapshot("total").isEmpty());
    assertThat(order("a", "stop").json().get("state").asString()).isEqualTo("stopped");
    served.get("/queries/total/snapshot").is(409);
    Files.writeString(data, "a,2\n", StandardOpenOption.APPEND);
    order("a", "start");
    await()
        .untilAsserted(() ->
            assertThat(lines("out.jsonl"))
                .containsExactly(
                    "{\"_op\":\"+\",\"v\":1}",
                    "{\"_op\":\"-\",\"v\":1}",
                    "{\"_op\":\"+\",\"v\":3}"));
  }

  @Test
  void aStoppedApplicationMissesRowsOfASharedStreamButCatchesUpWithARelation() {
    served.put("data", STREAM + "CREATE RELATION r (k VARCHAR PRIMARY KEY, v INT)").is(201);
    served.put("a", TOTAL + "; CREATE QUERY held AS SELECT SUM(v) AS v FROM r").is(201);
    send(1).is(200);
    served.post("/streams/r", "k,v\na,1\nb,2").is(200);
    order("a", "stop");
    assertThat(send(10).is(200).body()).contains("no query reads s");
    served.post("/streams/r", "k,v,_op\na,,-\nb,5,+").is(200);
    order("a", "start");
    send(100).is(200);
    served.post("/streams/r", "k,v\nb,6").is(200);
    assertThat(served.snapshot("total")).containsExactly("{\"v\":101}");
    assertThat(served.snapshot("held")).containsExactly("{\"v\":6}");
  }

  @Test
  void timeDoesNotReleaseTheRowsOfAStoppedApplication() {
    served
        .put(
            "a",
            "CREATE STREAM t (ts TIMESTAMP) TIME BY ts LATENESS 1 MINUTE IDLE AFTER 1 SECOND; CREATE QUERY n AS SELECT COUNT(*) AS n FROM t [ROWS 9]")
        .is(201);
    served.post("/streams/t", "ts\n2024-01-01").is(200);
    order("a", "stop");
    served.pass(Duration.ofHours(1));
    served.server.engine().tick();
    order("a", "start");
    served.post("/streams/t", "ts\n2024-01-01").is(200);
    served.post("/streams/t/heartbeat", "{\"time\":\"2024-01-02\"}").is(200);
    assertThat(served.snapshot("n")).containsExactly("{\"n\":2}");
  }

  @Test
  void aTableIsLoadedBeforeAnyRowIsTakenThoughOnlyAnotherApplicationReadsIt() throws IOException {
    Path names =
        Files.writeString(
            folder.resolve("names.csv"), "k,name\n" + "x,other\n".repeat(100_000) + "a,Ann\n");
    String data = STREAM + TOTAL + "; CREATE TABLE names (k VARCHAR, name VARCHAR) FROM FILE '%s'";
    served.put("data", data.formatted(names)).is(201);
    served
        .put(
            "a",
            "SELECT name FROM s LEFT JOIN names ON s.k = names.k INTO HTTP '"
                + hook.address()
                + "'")
        .is(201);
    send(1).is(200);
    Path others = Files.writeString(folder.resolve("others.csv"), "k,name\na,Bea\n");
    served.put("data?reset=names", data.formatted(others)).is(200);
    send(1).is(200);
    assertThat(hook.bodies)
        .map(Served::timeless)
        .containsExactly("{\"name\":\"Ann\"}", "{\"name\":\"Bea\"}");
  }

  @Test
  void aStreamThatHasEndedTakesNoOtherSource() throws IOException {
    String text = "CREATE STREAM s (v INT) TIME BY ARRIVAL FROM FILE '%s'; " + TOTAL;
    served.put("a", text.formatted(Files.writeString(folder.resolve("1.csv"), "v\n1"))).is(201);
    await().until(() -> served.get("/queries/total").body().contains("finished"));
    Path other = Files.writeString(folder.resolve("2.csv"), "v\n2");
    assertThat(served.put("a?reset=s", text.formatted(other)).is(400).error())
        .contains("read to its end");
  }

  @Test
  void rowsAreRefusedWhileAllThatReadsThemHasFailed() {
    served.put("a", STREAM + "SELECT v FROM s INTO HTTP '" + hook.address() + "'").is(201);
    hook.status = 400;
    assertThat(send(1).is(500).error()).contains("400");
    send(2).is(409);
    assertThat(served.get("/applications/a").json().get("state").asString()).isEqualTo("failed");
    hook.status = 204;
    assertThat(order("a", "start").json().get("state").asString()).isEqualTo("running");
    send(3).is(200);
    assertThat(hook.bodies).singleElement().asString().contains("\"v\":3");
  }

  @Test
  void eachFileTakesItsOwnParameters() throws IOException {
    Path first = Files.writeString(folder.resolve("first.cql"), STREAM);
    Path second = Files.writeString(folder.resolve("my rules.cql"), TOTAL + " WHERE v > :floor");
    try (Served own =
        new Served(
            settings -> settings.file(first).file(second).parameters(Map.of("floor", "1")))) {
      assertThat(own.get("/applications").json().findValuesAsString("name"))
          .containsExactly("first", "my_rules");
    }
    assertThatThrownBy(
            () -> new Served(settings -> settings.file(first).parameters(Map.of("floor", "1"))))
        .hasMessage("no file has a parameter named floor");
  }
}
