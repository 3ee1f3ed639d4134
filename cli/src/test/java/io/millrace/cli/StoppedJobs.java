package io.millrace.cli;

import static io.millrace.cli.Outcome.cql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Deployment;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Program;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Jobs in a folder, which are stopped part of the way and run again. */
@Timeout(120)
abstract class StoppedJobs {
  static final String STREAM =
      "CREATE STREAM s (ts TIMESTAMP FORMAT 'epoch_seconds', v INT) TIME BY ts LATENESS 0 SECONDS ";
  static final String SUMS = "CREATE QUERY sums AS SELECT SUM(v) AS v FROM s [TUMBLE 10] ";

  @TempDir Path directory;

  static Engine engine(Path folder) {
    return Millrace.newEngine(
        new EngineOptions()
            .threadConfined()
            .stateFolder(folder.resolve("state"))
            .checkpointEvery(Duration.ofDays(1))
            .onRejection(rejection -> {})
            .onWarning(warning -> {}));
  }

  static Program program(Path folder) throws IOException {
    return Millrace.compile(Files.readString(folder.resolve("job.cql")), "job.cql", folder);
  }

  static void checkpoint(Engine engine) {
    try {
      engine.checkpoint();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Outcome run(Path folder, Object... more) {
    return cql(
        Stream.concat(
                Stream.of("run", folder.resolve("job.cql"), "--state", folder.resolve("state")),
                Stream.of(more))
            .toArray());
  }

  /** Runs the job until it has read so many rows, and stops it. */
  static void runUpTo(Path folder, long rows) throws IOException {
    try (Engine engine = engine(folder)) {
      Deployment deployment = engine.deploy(program(folder));
      deployment.onProgress(progress -> {
        if (deployment.account().streams().get(0).read() >= rows) {
          Thread.currentThread().interrupt();
        }
      });
      assertThatThrownBy(() -> deployment.run(Ending.AT_LAST_ROW))
          .hasCauseInstanceOf(InterruptedIOException.class);
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  Path job(String text) throws IOException {
    return Files.writeString(directory.resolve("job.cql"), text);
  }

  /** The last column of a CSV file. */
  List<String> values(String file) throws IOException {
    return Files.readAllLines(directory.resolve(file)).stream()
        .skip(1)
        .map(line -> line.substring(line.lastIndexOf(',') + 1))
        .toList();
  }

  static String rows(int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> i + ",1\n").collect(Collectors.joining());
  }
}
