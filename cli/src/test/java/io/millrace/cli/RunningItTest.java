package io.millrace.cli;

import static io.millrace.cli.Outcome.cql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Bindings;
import io.millrace.api.Change;
import io.millrace.api.Deployment;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Program;
import io.millrace.api.StateChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What users of other engines report about keeping a job running. */
class RunningItTest {
  private static final String STREAM = "CREATE STREAM s (ts TIMESTAMP, v INT) TIME BY ts;";

  @TempDir Path directory;

  record Total(long total) {}

  private static void send(Engine engine, int value, int second) {
    engine.input("s").send(Map.of("ts", Instant.ofEpochSecond(second), "v", value));
  }

  @Test
  void oneBadRecordDoesNotStopTheJob() throws IOException {
    String lines = "{\"v\":5}\n{\"v\":1x\n{\"v\":0}\n{\"v\":\"abc\"}\n{\"v\":4}\n";
    String text = "CREATE STREAM s (v INT) FROM FILE '-'; SELECT 100 / v AS n FROM s";
    Path rejects = directory.resolve("rejects.jsonl");

    Outcome lenient = Outcome.withInput(lines, "run", "-e", text, "--rejects", rejects);
    assertThat(lenient.out().lines())
        .map(line -> line.substring(line.indexOf("\"n\"")))
        .containsExactly("\"n\":20}", "\"n\":25}");
    assertThat(Files.readAllLines(rejects))
        .satisfiesExactly(
            row -> assertThat(row).contains("standard input", "\"position\":2", "malformed", "1x"),
            row -> assertThat(row).contains("standard input", "\"position\":3", "division by zero"),
            row ->
                assertThat(row).contains("standard input", "\"position\":4", "malformed", "abc"));

    Outcome strict = Outcome.withInput(lines, "run", "-e", text, "--strict");
    assertThat(strict.err()).contains("standard input:2").doesNotContain("standard input:3");
    assertThat(strict.status()).isEqualTo(ExitStatus.FAILED);
  }

  @Test
  void editingAQueryKeepsItsState() {
    String text =
        STREAM
            + "CREATE QUERY big AS ISTREAM(SELECT SUM(v) AS total FROM s [RANGE 60] HAVING SUM(v) > 100)";
    try (Engine engine = Millrace.newEngine()) {
      Deployment deployment = engine.deploy(engine.compile(text));
      List<Change<Total>> results = new ArrayList<>();
      deployment.query("big").subscribeToChanges(Total.class, results::add);
      send(engine, 30, 1);
      send(engine, 30, 2);

      Program regrouped = deployment.compile(text.replace("HAVING", "GROUP BY v HAVING"));
      assertThatThrownBy(() -> deployment.replace(regrouped, new Bindings()))
          .hasMessageContaining("the state of big cannot be kept");
      Program lowered = deployment.compile(text.replace("100", "70"));
      assertThat(deployment.preview(lowered, new Bindings()))
          .map(StateChange::toString)
          .containsExactly("s: kept", "big: kept (edited)");
      deployment.replace(lowered, new Bindings());
      send(engine, 20, 3);
      engine.endInput(Ending.AT_LAST_ROW);

      assertThat(results)
          .containsExactly(new Change<>(Instant.ofEpochSecond(3), false, new Total(80)));
    }
  }

  @Test
  void aQueryThatDependsOnTimeIsTestedAsItIsWritten() throws IOException {
    String script =
        STREAM
            + """
            SELECT MAX(v) FROM s [TUMBLE 30 SECONDS] EMIT FINAL;
            === the greatest comes when the window ends
            > s 0, 13 ; 1, 28 ; 2, 9
            < nothing
            > ADVANCE s TO 30
            < 28
            """;
    assertThat(cql("test", Files.writeString(directory.resolve("a.cqltest"), script)).status())
        .isZero();

    Outcome wrong =
        cql(
            "test",
            Files.writeString(directory.resolve("a.cqltest"), script.replace("< 28", "< 13")));
    assertThat(wrong.out()).contains("missing     < 13", "unexpected  < 28");
    assertThat(wrong.status()).isEqualTo(ExitStatus.FAILED);
  }

  @Test
  void recoveryGivesWhatAnUnbrokenRunWould() throws IOException {
    Program program = Millrace.compile(STREAM + "RSTREAM(SELECT SUM(v) AS total FROM s [ROWS 3])");
    List<Long> totals = new ArrayList<>();
    Path crashed;
    try (Engine engine =
        Millrace.newEngine(new EngineOptions().stateFolder(directory.resolve("state")))) {
      engine.deploy(program).query("q1").subscribe(Total.class, row -> totals.add(row.total()));
      send(engine, 1, 1);
      send(engine, 2, 2);
      engine.checkpoint();
      crashed = Ledgers.copy(directory.resolve("state"), directory.resolve("crashed"));
    }
    try (Engine engine = Millrace.newEngine(new EngineOptions().stateFolder(crashed))) {
      engine.deploy(program).query("q1").subscribe(Total.class, row -> totals.add(row.total()));
      send(engine, 3, 3);
      send(engine, 4, 4);
      engine.endInput(Ending.AT_LAST_ROW);
    }
    assertThat(totals).containsExactly(1L, 3L, 6L, 9L);
  }
}
