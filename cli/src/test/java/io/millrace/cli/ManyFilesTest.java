package io.millrace.cli;

import static io.millrace.cli.Outcome.cql;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Globs, and outputs that are split by a column. */
class ManyFilesTest {
  private static final String STREAM =
      "CREATE STREAM s (ts TIMESTAMP FORMAT 'epoch_seconds', k VARCHAR) TIME BY ts";
  private static final String COUNTS = "; SELECT COUNT(*) AS n FROM s [TUMBLE 10]";

  @TempDir Path directory;

  private void write(String name, String text) throws IOException {
    Files.createDirectories(directory.resolve(name).getParent());
    Files.writeString(directory.resolve(name), text);
  }

  private Outcome run(String input, String text, String... more) {
    return cql(
        Stream.concat(
                Stream.of("run", "--input=s=" + directory + "/" + input, "-e", STREAM + text),
                Stream.of(more))
            .toArray());
  }

  private Outcome split(String output) {
    return run("in.csv", "; SELECT k FROM s", "--output=q1=" + directory + "/" + output);
  }

  private List<String> files() throws IOException {
    try (Stream<Path> all = Files.walk(directory)) {
      return all.filter(Files::isRegularFile)
          .map(path -> directory.relativize(path).toString())
          .toList();
    }
  }

  private static List<String> counts(Outcome outcome) {
    return outcome.out().lines().map(line -> line.replaceAll(".*:|}", "")).toList();
  }

  @Test
  void aGlobReadsEveryMatchInAnyOrderAndFormat() throws IOException {
    write("a.csv", "ts,k\n25,a\n1,a\n");
    write("x/y/b.csv", "k;ts\nb;12\nb;oops\n");
    write("x/c.jsonl", "{\"ts\":2,\"k\":\"c\"}\n");
    write("x/.hidden.csv", "ts,k\n3,h\n");
    Outcome outcome = run("**/*.{csv,jsonl}", COUNTS);
    assertThat(counts(outcome)).containsExactly("2", "1", "1");
    assertThat(outcome.err()).contains("b.csv:3: column ts");
    assertThat(run("*.tsv", COUNTS).err()).contains("none matches");
  }

  @Test
  void aNameThatLooksLikeAGlobIsAFileIfThereIsOne() throws IOException {
    write("[1]/a[2].csv", "ts,k\n1,a\n");
    assertThat(counts(run("[1]/a[2].csv", COUNTS))).containsExactly("1");
    assertThat(counts(run("[1]/*.csv", COUNTS))).containsExactly("1");
  }

  @Test
  void aRowIsLateOnlyAgainstItsOwnFile() throws IOException {
    write("a.csv", "ts,k\n1,a\n25,a\n23,a\n");
    write("b.csv", "ts,k\n2,b\n15,b\n3,b\n16,b\n");
    Outcome outcome = run("*.csv", " LATENESS 2 SECONDS" + COUNTS);
    assertThat(counts(outcome)).containsExactly("2", "2", "2");
    assertThat(outcome.err()).contains("b.csv:4: ", "6 used + 1 late");
  }

  @Test
  void aLaterFileWithoutAColumnFailsTheRun() throws IOException {
    write("a.csv", "ts,k\n1,a\n");
    write("b.csv", "ts,key\n2,b\n");
    Outcome outcome = run("*.csv", COUNTS);
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).contains("b.csv:1: s needs 'k'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.csv", "new.csv", "{k}.csv"})
  void anOutputThatAnInputGlobMatchesIsRefused(String output) throws IOException {
    write("a.csv", "ts,k\n1,a\n");
    assertThat(
            run("*.csv", "; SELECT k FROM s", "--output=q1=" + directory + "/" + output).status())
        .isEqualTo(2);
    assertThat(files()).containsExactly("a.csv");
  }

  @Test
  void aValueCannotLeaveTheFolder() throws IOException {
    write(
        "in.csv",
        "ts,k\n1,..\n2,../../x\n3,/etc\n4,\n5,NULL\n6,\"\"\n7,a\\b\n8,%2F\n9," + "é".repeat(300));
    assertThat(split("out/{k}/rows.csv").status()).isZero();
    assertThat(files())
        .hasSize(10)
        .filteredOn(name -> name.startsWith("out/") && !name.contains("%-"))
        .map(name -> name.replaceAll("^out/|/rows.csv$", ""))
        .containsExactlyInAnyOrder(
            "%2E%2E", "%2E.%2F..%2Fx", "%2Fetc", "NULL", "%4EULL", "EMPTY", "a%5Cb", "%252F");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "jsonl", "json", "csv.gz"})
  void eachFileIsWholeInItsFormat(String format) throws IOException {
    write("in.csv", "ts,k\n1,a\n2,b\n3,a\n");
    assertThat(split("out/{K}." + format).status()).isZero();
    Outcome back =
        cql("run", "--input=t=" + directory + "/out/a." + format, "-e", "SELECT k FROM t");
    assertThat(back.out())
        .isEqualTo(
            "{\"_time\":\"1970-01-01T00:00:01Z\",\"k\":\"a\"}\n{\"_time\":\"1970-01-01T00:00:03Z\",\"k\":\"a\"}\n");
  }

  @Test
  void aFailedRunLeavesNoFileAndChangesNone() throws IOException {
    write("in.csv", "ts,k\n1,a\n2,b\n3,in\n");
    write("a.csv", "old");
    Outcome outcome = split("{k}.csv");
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).contains("in.csv: it is also an input");
    assertThat(files()).containsExactlyInAnyOrder("in.csv", "a.csv");
    assertThat(directory.resolve("a.csv")).hasContent("old");
    assertThat(split("{day}.csv").err()).contains("split by 'day', but the columns of q1 are 'k'");
  }

  @Test
  void twoOutputsCannotMeetInOneFile() throws IOException {
    write("in.csv", "ts,k\n1,all\n");
    Outcome outcome =
        run(
            "in.csv",
            "; SELECT k FROM s; SELECT ts FROM s",
            "--output=q1=" + directory + "/{k}.csv",
            "--output=q2=" + directory + "/all.csv");
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).contains("all.csv: another query");
  }
}
