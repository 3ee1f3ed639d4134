package io.millrace.cli;

import static io.millrace.cli.Outcome.withInput;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventTimeTest {
  private static final String ROWS =
      """
      ts,v
      2024-03-01 09:00:01,10
      2024-03-01 09:00:13,20
      2024-03-01 09:00:04,5
      2024-03-01 09:00:12,1
      """;
  private static final String STREAM =
      "CREATE STREAM s (ts TIMESTAMP, v INT) TIME BY ts %s FROM FILE '-';";
  private static final String SUMS = STREAM + "SELECT SUM(v) AS v FROM s [TUMBLE 10 SECONDS]";

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "'',                                0, 15, 4 rows read = 4 used",
    "LATENESS 2 SECONDS,                3, 10, 4 rows read = 3 used + 1 late",
    "LATENESS 2 SECONDS ON LATE DROP,   0, 10, 3 used + 1 late and dropped",
    "LATENESS 2 SECONDS ON LATE ADJUST, 0, 26, 4 used (1 late and adjusted)",
    "LATENESS 2 SECONDS ON LATE FAIL,   1, 10, ON LATE FAIL",
    "LATENESS 2 SECONDS MAX JUMP 5 SECONDS, 3, 15, 2 used + 2 too far ahead",
  })
  void theAccountAndTheStatusFollowThePolicy(String clause, int status, int sum, String account) {
    Outcome run = withInput(ROWS, "run", "-e", SUMS.formatted(clause));
    assertThat(run.out()).contains("\"v\":" + sum + "}");
    assertThat(run.err()).contains(account);
    assertThat(run.status()).isEqualTo(status);
  }

  @Test
  void droppedRowsAreListedButDoNotStopAStrictRun() {
    Path rejects = directory.resolve("rejects.jsonl");
    String text = SUMS.formatted("LATENESS 2 SECONDS ON LATE DROP");
    assertThat(withInput(ROWS, "run", "-e", text, "--strict", "--rejects", rejects).status())
        .isZero();
    assertThat(rejects).content().contains("\"position\":4", "\"reason\":\"late\"");
  }

  @Test
  void aFileIsHeldAgainstTheClockOnlyIfItsStreamSaysSo() {
    String future = "ts,v\n2200-01-01 00:00:00,1\n";
    assertThat(withInput(future, "run", "-e", SUMS.formatted("")).status()).isZero();
    assertThat(withInput(future, "run", "-e", SUMS.formatted("MAX AHEAD 1 DAY")).err())
        .contains("1 row read = 0 used + 1 too far ahead");
  }

  @Test
  void aFileIsSortedByItsTimeExpressionEvenForEarlyResults() {
    String text = SUMS.formatted("+ INTERVAL '7' SECOND") + " EMIT ON TIME";
    Outcome run = withInput(ROWS, "run", "-e", text, "--format", "csv");
    assertThat(run.out().lines().skip(1).map(line -> line.replaceAll(".*,", "")))
        .containsExactly("10", "6", "20");
  }

  @Test
  void rejectedRowsCanBeTheOnlyThingThatIsRead() {
    String text = STREAM.formatted("") + "SELECT position, reason FROM rejected_rows";
    Outcome run = withInput(ROWS + "soon,1\n", "run", "-e", text);
    assertThat(run.out()).contains("\"position\":6,\"reason\":\"malformed\"");
    assertThat(run.err()).contains("5 rows read").doesNotContain("rejected_rows");
  }

  @Test
  void untilRunsTheClockOnInTheZoneOfTheScript() {
    String text =
        "SET TIME ZONE 'Asia/Tokyo';"
            + STREAM.formatted("")
            + "DSTREAM(SELECT v FROM s [RANGE 1 MINUTE])";
    Outcome run = withInput(ROWS, "run", "-e", text, "--until", "2024-03-01 09:01:04");
    assertThat(run.out()).hasLineCount(2);
    assertThat(run.err()).contains("2 deadlines left");
    assertThat(withInput(ROWS, "run", "-e", text, "--until", "soon").status()).isEqualTo(2);
    assertThat(withInput(ROWS, "run", "-e", text, "--until", "2025-01-01", "--drain").status())
        .isEqualTo(2);
  }
}
