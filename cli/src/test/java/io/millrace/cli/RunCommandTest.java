package io.millrace.cli;

import static io.millrace.cli.Outcome.cql;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunCommandTest {
  private static final String BAD_ROW = "2024-03-01 09:01:40,BOLT,cheap\n";

  @TempDir Path directory;
  private Path script;

  @BeforeEach
  void writeScript() throws IOException {
    script = Trades.write(directory);
  }

  @Test
  void printsResultsAndThenTheAccount() {
    Outcome run = cql("run", script);
    assertThat(run.out()).isEqualTo(Trades.MEANS);
    assertThat(run.err()).contains("trades: 3 rows read = 3 used", "means: 2 rows written");
    assertThat(run.status()).isZero();
  }

  @Test
  void printsATableOrCsvWhenAsked() {
    assertThat(cql("run", script, "--format", "table").out())
        .isEqualTo(
            """
            _time                 symbol  mean
            --------------------  ------  ----
            2024-03-01T09:01:00Z  ACME    10.5
            2024-03-01T09:02:00Z  BOLT       7
            """);
    assertThat(cql("run", script, "--format", "csv").out())
        .startsWith("_time,symbol,mean\n2024-03-01T09:01:00Z,ACME,10.5\n");
  }

  @Test
  void addsAQueryWithAParameterToAFile() {
    String dear = "SELECT price FROM trades WHERE price > :floor";
    assertThat(cql("run", script, "-e", dear, "--param", "floor=10").out())
        .contains("{\"_query\":\"means\",", "\"price\":11}");
    String named = "CREATE QUERY dear AS " + dear;
    assertThat(cql("run", script, "-e", named, "--param", "floor=10", "--query", "DEAR").out())
        .isEqualTo("{\"_time\":\"2024-03-01T09:00:50Z\",\"price\":11}\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"jsonl", "csv", "tsv", "json"})
  void oneRunFeedsAnother(String format) {
    String next =
        "CREATE STREAM m (_time TIMESTAMP, mean DOUBLE) TIME BY _time; SELECT mean FROM m";
    String first = cql("run", script, "--format", format).out();
    assertThat(Outcome.withInput(first, "run", "-e", next, "--input", "m=-").out())
        .isEqualTo(Trades.MEANS.replaceAll("\"symbol\":\"\\w+\",", ""));
  }

  @Test
  void drainingLetsRowsExpire() {
    String text = Trades.STREAM + "; DSTREAM(SELECT symbol FROM trades [RANGE 1 HOUR])";
    Outcome stopped = Outcome.withInput(Trades.ROWS, "run", "-e", text, "--input", "trades=-");
    assertThat(stopped.out()).isEmpty();
    assertThat(stopped.err()).contains("--drain");
    assertThat(
            Outcome.withInput(Trades.ROWS, "run", "-e", text, "--input=trades=-", "--drain").out())
        .hasLineCount(3);
  }

  @Test
  void showsTheFirstRejectionsAndKeepsThemAll() throws IOException {
    Files.writeString(directory.resolve("trades.csv"), Trades.ROWS + BAD_ROW.repeat(12));
    Path rejects = directory.resolve("rejects.jsonl");
    Outcome run = cql("run", script, "--rejects", rejects);
    assertThat(run.status()).isEqualTo(3);
    assertThat(run.out()).isEqualTo(Trades.MEANS);
    assertThat(run.err())
        .contains("trades.csv:5: column price: 'cheap' is not a DOUBLE", "2 more rejected rows")
        .contains("15 rows read = 3 used + 12 malformed")
        .doesNotContain("trades.csv:15");
    assertThat(Files.readAllLines(rejects))
        .hasSize(12)
        .last()
        .asString()
        .contains("\"position\":16", "\"reason\":\"malformed\"", BAD_ROW.strip());
  }

  @Test
  void aStrictRunStopsAndLeavesItsOutputAsItWas() throws IOException {
    Files.writeString(directory.resolve("trades.csv"), Trades.ROWS + BAD_ROW.repeat(2));
    Path output = Files.writeString(directory.resolve("means.csv"), "old");
    Outcome run = cql("run", script, "--strict", "--output", "means=" + output);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("trades.csv:5", "--strict").doesNotContain("trades.csv:6");
    assertThat(output).hasContent("old");
    assertThat(directory.toFile().list()).hasSize(3);
  }

  @Test
  void aFileKeepsTheFormatOfItsName() {
    Path output = directory.resolve("means.csv");
    assertThat(cql("run", script, "--output", "means=" + output, "--format", "table").out())
        .isEmpty();
    assertThat(output).content().startsWith("_time,symbol,mean\n");
  }

  @Test
  void aWrongQueryShowsItsPlaceAndTheFix() {
    Outcome run = cql("run", script, "-e", "SELECT prise FROM trades");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).startsWith("-e:1:8: error: ").contains("price", "         ^^^^^");
  }

  @ParameterizedTest
  @CsvSource({
    "--input trades=DIR/none.csv, none.csv: no such file",
    "--input trades.csv, --input NAME=trades.csv",
    "--input trade=DIR/trades.csv, trade",
    "--input trades=a --input TRADES=b, twice",
    "--output means=DIR/trades.csv, also an input",
    "--output means=DIR/means.cql, also an input",
    "--output means=DIR/no/such.csv, no such file or directory",
    "--output means=DIR/a --rejects DIR/./a, written twice",
    "--rejects DIR/trades.csv, also an input",
    "--query mean, mean",
    "--param floor=1, floor",
    "--format xml, --format",
    "--classpath DIR/none.jar, none.jar",
    "--drian, --drain"
  })
  void aWrongCommandLineRunsNothing(String options, String message) {
    Stream<String> words = Stream.of(options.split(" ")).map(w -> w.replace("DIR", "" + directory));
    Outcome run = cql(Stream.concat(Stream.of("run", script), words).toArray());
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(message).doesNotContain("Exception");
    assertThat(directory.resolve("trades.csv")).hasContent(Trades.ROWS);
  }

  @Test
  void aStreamWithoutAnInputIsNotAnEmptyOne() {
    Outcome run = cql("run", "-e", Trades.STREAM + "; SELECT * FROM trades");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("--input trades=FILE");
  }
}
