package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A crash is played by starting from a copy of the state folder, made while the server ran. */
@Timeout(60)
class RecoveryTest {
  private static final String STREAM = "CREATE STREAM s (v INT); ";
  private static final String TOTAL =
      "CREATE QUERY total AS SELECT SUM(v) AS v FROM s [RANGE 1 HOUR]";

  @TempDir private Path folder;
  @AutoClose private final Hook hook = new Hook();
  @AutoClose private Served served;
  private Consumer<Settings> options = settings -> {};
  private int lives;

  private Path state() {
    return folder.resolve("state" + lives);
  }

  private void start(Duration sinceStart) {
    served =
        new Served(
            sinceStart, options.andThen(settings -> settings.state(state(), Duration.ofDays(1))));
  }

  private void crash() throws IOException {
    Path before = state();
    lives++;
    copy(before, state());
    served.close();
  }

  private void crashAndStart(Duration sinceStart) throws IOException {
    crash();
    start(sinceStart);
  }

  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.toList()) {
        Files.copy(file, to.resolve(from.relativize(file).toString()));
      }
    }
  }

  private List<Path> files(Path directory, String prefix) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .filter(file -> file.getFileName().toString().startsWith(prefix))
          .sorted()
          .toList();
    }
  }

  private Served.Reply send(int v) {
    return served.post("/streams/s", "v\n" + v, "Idempotency-Key", "key " + v);
  }

  private void totalIs(int v) {
    assertThat(served.snapshot("total")).containsExactly("{\"v\":" + v + "}");
  }

  @Test
  void applicationsRowsAndKeysComeBack() throws IOException {
    start(Duration.ZERO);
    served.put("sums", "CREATE STREAM other (v INT)").is(201);
    served.put("data", STREAM).is(201);
    served.put("sums?param.floor=0", TOTAL + " WHERE v > :floor").is(200);
    served.put("gone", "SELECT v FROM s").is(201);
    served.put("halted", "CREATE QUERY most AS SELECT MAX(v) AS v FROM s [RANGE 1 HOUR]").is(201);
    send(1).is(200);
    served.delete("gone").is(204);
    served.post("/applications/halted/stop", "").is(200);
    send(2).is(200);
    crashAndStart(Duration.ofMinutes(1));

    assertThat(served.get("/applications").json().findValuesAsString("name"))
        .containsExactly("data", "sums", "halted");
    send(1).is(200);
    send(2).is(200);
    totalIs(3);
    served.post("/applications/halted/start", "").is(200);
    assertThat(served.snapshot("most")).containsExactly("{\"v\":1}");
  }

  @Test
  void rowsKeepTheTimesOfTheirArrival() throws IOException {
    start(Duration.ZERO);
    served.put("a", STREAM + TOTAL).is(201);
    send(1).is(200);
    served.pass(Duration.ofMinutes(30));
    send(2).is(200);
    crashAndStart(Duration.ofMinutes(61));
    send(4).is(200);
    totalIs(6);
  }

  @Test
  void aReplayJudgesRowsAsBeforeAndDowntimeIsNoSilence() throws IOException {
    start(Duration.ZERO);
    served
        .put(
            "a",
            "CREATE STREAM s (ts TIMESTAMP FORMAT 'epoch_seconds', v INT) TIME BY ts IDLE AFTER 10 SECONDS; "
                + TOTAL)
        .is(201);
    served.post("/streams/s", "ts,v\n100,1").is(200);
    served.pass(Duration.ofSeconds(30));
    assertThat(
            served.post("/streams/s", "ts,v\n119,2\n120,4").is(422).json().get("accepted").asInt())
        .isOne();
    crashAndStart(Duration.ofDays(1));
    served.post("/streams/s", "ts,v\n121,8").is(200);
    crashAndStart(Duration.ofDays(2));
    served.post("/streams/s/heartbeat", "{\"time\":\"1970-01-01T00:03:00Z\"}").is(200);
    totalIs(13);
  }

  @Test
  void theJournalIsTrimmedAndStillReachesTheOlderCheckpoint() throws IOException {
    start(Duration.ZERO);
    served.put("a", STREAM + TOTAL).is(201);
    for (int v = 1; v <= 4; v++) {
      send(v).is(200);
      crashAndStart(Duration.ZERO);
    }
    assertThat(files(state().resolve("journal"), "0")).hasSizeLessThan(4);
    crash();
    Files.write(files(state(), "checkpoint").get(1), new byte[] {1});
    start(Duration.ZERO);
    assertThat(served.log).anyMatch(line -> line.contains("is damaged"));
    totalIs(10);
  }

  @Test
  void aRestartGivesAFailedOutputItsRowsAgain() throws IOException {
    options =
        settings ->
            settings.permissions(
                new Permissions(
                    List.of(), List.of(), List.of(), List.of(), List.of(hook.address())));
    start(Duration.ZERO);
    served.put("a", STREAM + "SELECT v FROM s INTO HTTP '" + hook.address() + "'").is(201);
    served.put("b", TOTAL).is(201);
    hook.status = 400;
    send(1).is(500);
    send(2).is(200);
    assertThat(served.delete("b").is(409).error()).contains("application a has failed");
    served.post("/applications/a/stop", "").is(409);
    served.close();
    start(Duration.ZERO);
    send(4).is(200);
    served.close();

    hook.status = 204;
    start(Duration.ZERO);
    assertThat(hook.bodies)
        .map(Served::timeless)
        .containsExactly("{\"v\":1}", "{\"v\":2}", "{\"v\":4}");
    totalIs(7);

    served.close();
    Consumer<Settings> allowing = options;
    options = settings -> {};
    assertThatThrownBy(() -> start(Duration.ZERO)).hasMessageContaining("--allow-address");
    options = allowing;
    start(Duration.ZERO);
    totalIs(7);
  }

  @Test
  void aFileReplacesItsApplicationOnlyWhenItHasChanged() throws IOException {
    Path file = Files.writeString(folder.resolve("a.cql"), STREAM + TOTAL);
    options = settings -> settings.file(file);
    start(Duration.ZERO);
    send(1).is(200);
    served.put("a", STREAM + TOTAL + "; CREATE QUERY more AS SELECT v FROM s").is(200);
    crashAndStart(Duration.ZERO);
    served.get("/queries/more").is(200);
    send(2).is(200);
    crash();

    Files.writeString(file, STREAM + TOTAL.replace("RANGE 1 HOUR", "ROWS 9"));
    assertThatThrownBy(() -> start(Duration.ZERO)).hasMessageContaining("reset total");
    Files.writeString(file, STREAM + TOTAL + " HAVING SUM(v) > 0");
    start(Duration.ZERO);
    served.get("/queries/more").is(404);
    totalIs(3);
    assertThatThrownBy(() -> new Served(settings -> settings.state(state(), Duration.ofDays(1))))
        .hasMessageContaining("is using it");
    crash();

    Files.writeString(file, STREAM + TOTAL.replace("RANGE 1 HOUR", "ROWS 9"));
    options = options.andThen(settings -> settings.resets(Set.of("total")));
    start(Duration.ZERO);
    assertThat(served.snapshot("total")).isEmpty();
  }

  @Test
  void aTableComesBackAndIsReadAgainIfItsChangedFileIsReset() throws IOException {
    Path rates = Files.writeString(folder.resolve("rates.csv"), "rate\n10\n");
    options =
        settings ->
            settings.permissions(
                new Permissions(List.of(rates), List.of(), List.of(), List.of(), List.of()));
    start(Duration.ZERO);
    served
        .put(
            "a",
            STREAM
                + "CREATE TABLE rates (rate INT) FROM FILE '"
                + rates
                + "'; CREATE VIEW p AS SELECT v * rate AS v FROM s, rates; "
                + TOTAL.replace(" s ", " p "))
        .is(201);
    send(1).is(200);
    crashAndStart(Duration.ZERO);
    send(2).is(200);
    totalIs(30);
    crash();
    Files.writeString(rates, "rate\n1000\n");
    assertThatThrownBy(() -> start(Duration.ZERO))
        .hasMessageContaining("rates")
        .hasMessageContaining("reset");
    options = options.andThen(settings -> settings.resets(Set.of("rates")));
    start(Duration.ZERO);
    send(4).is(200);
    totalIs(4030);
  }

  /** The folder was copied from a running server, and is never to be made again. */
  @Test
  void opensTheStateOfVersion1() throws IOException {
    copy(Path.of("src/test/resources/state-1"), state());
    start(Duration.ofMinutes(1));
    assertThat(served.get("/applications").json().findValuesAsString("state"))
        .containsExactly("running", "stopped");
    send(1).is(200);
    send(2).is(200);
    totalIs(7);
    assertThat(served.post("/streams/t", "ts\n2024-01-01").is(422).body()).contains("2024-02-01");
  }
}
