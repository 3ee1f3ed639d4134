package io.millrace.cli;

import static io.millrace.cli.Outcome.cql;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class ParallelismTest {
  @TempDir Path directory;

  /** The row of line 5,002 is the only one whose v is 0. */
  private Path job(String lateness, String queries) throws IOException {
    Files.writeString(
        directory.resolve("s.csv"),
        IntStream.range(0, 12_000)
            .mapToObj(i -> i / 10 + ",k" + i % 37 + "," + (i - 5_000) + "\n")
            .collect(joining("", "ts,k,v\n", "")));
    return Files.writeString(
        directory.resolve("job.cql"),
        "CREATE STREAM s (ts TIMESTAMP FORMAT 'epoch_seconds', k VARCHAR, v INT) TIME BY ts %s FROM FILE 's.csv'; %s"
            .formatted(lateness, queries));
  }

  private static List<String> sortedLines(Outcome outcome) {
    return outcome.out().lines().sorted().toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "LATENESS 5 SECONDS"})
  void aFileGivesTheRowsAndTheAccountOfOneThread(String lateness) throws IOException {
    Path script =
        job(
            lateness,
            "SELECT k, SUM(9000 / v) FROM s [TUMBLE 60] GROUP BY k; SELECT MAX(v) FROM s [TUMBLE 60]");
    Outcome single = cql("run", script);
    Outcome sharded = cql("run", script, "--parallelism", 3);

    assertThat(sortedLines(sharded)).hasSize(20 * 38).isEqualTo(sortedLines(single));
    assertThat(sharded.err()).contains("s.csv:5002").isEqualTo(single.err());
    assertThat(sharded.status()).isEqualTo(single.status());
  }

  @Test
  void aJarRunsInShards() throws IOException {
    Path jar = directory.resolve("means.jar");
    assertThat(cql("compile", Trades.write(directory), "-o", jar).status()).isZero();

    Outcome run = cql("run", jar, "--parallelism", 2);

    assertThat(run.out()).isEqualTo(Trades.MEANS);
    assertThat(run.err()).doesNotContain("one thread");
  }

  @Test
  void noCheckpointGetsPastTheRowThatStopsAStrictRun() throws IOException {
    Path script = job("LATENESS 0 SECONDS", "SELECT k, SUM(1 / v) FROM s [TUMBLE 60] GROUP BY k");
    for (int run = 0; run < 2; run++) {
      Outcome outcome =
          cql("run", script, "--parallelism", 2, "--strict", "--state", directory.resolve("state"));
      assertThat(outcome.err()).contains("s.csv:5002", "as --strict asks");
    }
  }

  @Test
  void queriesThatStayOnOneThreadAreNamedOnceForEachReason() throws IOException {
    Path script =
        job(
            "",
            "SELECT k FROM s WHERE v = 1; SELECT k FROM s WHERE v = 2; SELECT k FROM s [ROWS 1] WHERE v = 3");

    assertThat(cql("run", script, "--parallelism", 2).err())
        .contains("query q1 and 1 other run on one thread, since each row")
        .contains("query q3 runs on one thread, since Window [ROWS 1] has no key");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 257})
  void aNumberOutOfRangeIsRefused(int shards) throws IOException {
    Outcome outcome = cql("run", Trades.write(directory), "--parallelism", shards);

    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("from 1 to 256, not " + shards);
  }
}
