package io.millrace.cli;

import static io.millrace.cli.Outcome.cql;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Millrace;
import io.millrace.api.Bindings;
import io.millrace.api.Deployment;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EditedJobTest extends StoppedJobs {
  @Test
  void anEditIsCheckedAndThenKeptOrRefused() throws IOException {
    String totals =
        STREAM
            + "FROM FILE 'in.csv'; CREATE QUERY totals AS SELECT SUM(v) AS v FROM s [TUMBLE 1000] HAVING SUM(v) > 5000 INTO FILE 'totals.csv'";
    Path script = job(totals);
    Files.writeString(directory.resolve("in.csv"), "ts,v\n" + rows(0, 4000));
    runUpTo(directory, 1);
    Path state = directory.resolve("state");

    job(totals.replace("TUMBLE 1000", "TUMBLE 10"));
    Outcome check = cql("check", script, "--state", state);
    assertThat(check.out()).contains("totals: refused (its window aggregation", "--reset totals");
    assertThat(check.status()).isEqualTo(ExitStatus.WRONG);
    assertThat(run(directory).err())
        .contains("the state of totals cannot be kept", "--reset totals");
    assertThat(
            cql("check", script, "--state", state, "--reset", "totals", "--format", "json").out())
        .contains("\"state\":\"reset\"");

    job(
        totals.replace("5000", "5")
            + "; CREATE QUERY more AS SELECT COUNT(*) AS n FROM s EMIT AT END");
    assertThat(cql("check", script, "--state", state))
        .isEqualTo(
            new Outcome(
                0, "s: kept\ntotals: kept (edited)\nmore: new\n", "0 errors, 0 warnings\n"));
    assertThat(run(directory, "--query", "more").err())
        .contains("the state of totals cannot be kept");
    assertThat(run(directory).out()).contains("\"n\":2976");
    assertThat(Files.readAllLines(directory.resolve("totals.csv")).stream().skip(1))
        .hasSize(3)
        .allMatch(line -> line.endsWith(",1000"));
  }

  @Test
  void aFileGetsTheCorrectionsOfAnEditButNoOtherColumns() throws IOException {
    String last =
        STREAM
            + "FROM FILE 'in.csv' WITH (follow = true); SELECT v FROM s [ROWS 2] WHERE v > 5 INTO FILE 'last.csv'";
    job(last);
    Files.writeString(directory.resolve("in.csv"), "ts,v\n1,9\n2,1\n3,7\n");
    runUpTo(directory, 3);
    job(last.replace("v > 5", "v < 5"));
    runUpTo(directory, 3);
    assertThat(Files.readAllLines(directory.resolve("last.csv")))
        .map(line -> line.substring(line.indexOf(',') + 1))
        .containsExactly("_op,v", "+,9", "-,9", "+,1");

    job(last.replace("SELECT v", "SELECT v * 2 AS w"));
    assertThat(run(directory).err()).contains("last.csv has rows with other columns");
    job(
        last.replace("SELECT v", "SELECT v * 2 AS w")
            .replace("v > 5", "v < 5")
            .replace("last.csv", "other.csv"));
    runUpTo(directory, 3);
    assertThat(Files.readAllLines(directory.resolve("other.csv")))
        .map(line -> line.substring(line.indexOf(',') + 1))
        .containsExactly("_op,w", "+,2");
  }

  @Test
  void aRunGoesOnThroughLiveEdits() throws IOException {
    String text = STREAM + "FROM FILE 'in.csv';" + SUMS + "INTO FILE 'all.jsonl'";
    job(text);
    Files.writeString(
        directory.resolve("in.csv"), "ts,v,w\n" + rows(0, 5000).replace("\n", ",2\n"));
    Iterator<String> edits =
        List.of(
                text.replace("INTO", "HAVING SUM(v) > 0 INTO"),
                text + "; SELECT v FROM s WHERE v < 0 INTO FILE 'all.jsonl'",
                text.replace("v INT", "v INT, w INT")
                    + "; SELECT MIN(w) AS w FROM s EMIT AT END INTO FILE 'all.jsonl'")
            .iterator();
    try (Engine engine = engine(directory)) {
      Deployment deployment = engine.deploy(program(directory));
      Set<Long> reads = new HashSet<>();
      deployment.onProgress(progress -> {
        if (edits.hasNext() && reads.add(deployment.account().streams().get(0).read())) {
          deployment.replace(Millrace.compile(edits.next(), "job.cql", directory), new Bindings());
        }
      });
      assertThat(deployment.run(Ending.AT_LAST_ROW).streams().get(0).used()).isEqualTo(5000);
    }
    List<String> lines = Files.readAllLines(directory.resolve("all.jsonl"));
    assertThat(lines).hasSize(501).filteredOn(line -> line.endsWith("\"v\":10}")).hasSize(500);
    assertThat(lines).anyMatch(line -> line.endsWith("\"w\":2}"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"old.csv", "old.json", "old.jsonl.gz", "old-{v}.json"})
  void aFileThatIsNoLongerWrittenEndsWithTheRowsThatItHad(String name) throws IOException {
    String text = STREAM + "FROM FILE 'in.csv';" + SUMS + "INTO FILE '%s'";
    Path input = Files.writeString(directory.resolve("in.csv"), "ts,v\n" + rows(0, 3000));
    job(text.formatted(name));
    runUpTo(directory, 1);
    Path script = job(text.formatted("new.csv"));
    assertThat(run(directory).err()).contains(name + " is no longer written, so it ends");
    assertThat(values("new.csv")).hasSize(198);
    assertThat(directory.toFile().list()).noneMatch(file -> file.startsWith("."));

    Path old = directory.resolve(name.replace("{v}", "10"));
    byte[] concluded = Files.readAllBytes(old);
    Files.delete(old);
    Files.writeString(input, "ts,v\n" + rows(0, 1020));
    job(text.formatted(name));
    cql("run", script);
    assertThat(old).hasBinaryContent(concluded);
  }

  @Test
  void aSourceThatNoQueryReadsForAWhileKeepsItsPlace() throws IOException {
    String text =
        STREAM
            + "FROM FILE 'in.csv'; CREATE RELATION r (ts TIMESTAMP FORMAT 'epoch_seconds', v INT) TIME BY ts LATENESS 0 SECONDS FROM FILE 'r.csv';"
            + SUMS
            + "INTO FILE 'sums.csv';";
    String count = "SELECT COUNT(*) AS n FROM r EMIT AT END";
    Files.writeString(directory.resolve("in.csv"), "ts,v\n" + rows(0, 9000));
    Files.writeString(directory.resolve("r.csv"), "ts,v\n" + rows(0, 9000));
    job(text + count + " INTO FILE 'n.csv'");
    runUpTo(directory, 2000);
    job(text);
    runUpTo(directory, 4000);
    job(text + count);
    Outcome outcome = run(directory);
    assertThat(outcome.err()).contains("r: 9,000 rows read = 9,000 used");
    assertThat(outcome.out()).contains("\"n\":9000");
  }

  @Test
  void aWindowIsNotAddedToAFileInAnyOrderThatIsHalfRead() throws IOException {
    String rest = "FROM FILE 'in.csv'; SELECT v FROM s WHERE v < 0;";
    String anyOrder = STREAM.replace("LATENESS 0 SECONDS", "") + rest;
    Files.writeString(directory.resolve("in.csv"), "ts,v\n" + rows(0, 3000));
    job(anyOrder);
    runUpTo(directory, 1);
    runUpTo(directory, 2000);
    job(anyOrder + SUMS);
    assertThat(run(directory).err()).contains("s has been read in part without being sorted");
    job(STREAM + rest + SUMS);
    assertThat(run(directory).status()).isZero();
  }

  @Test
  void aQueryThatMissesSortedRowsDoesNotComeBackWithItsState() throws IOException {
    String text = STREAM.replace("LATENESS 0 SECONDS", "") + "FROM FILE 'in.csv';" + SUMS + ";";
    String other = "CREATE QUERY other AS SELECT MAX(v) AS v FROM s [TUMBLE 1 DAY]";
    Files.writeString(directory.resolve("in.csv"), "ts,v\n" + rows(0, 3000));
    job(text + other);
    runUpTo(directory, 3000);
    job(text);
    assertThat(run(directory).err()).contains("query other is no longer deployed");
  }
}
