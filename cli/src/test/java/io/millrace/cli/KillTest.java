package io.millrace.cli;

import static io.millrace.cli.Outcome.cql;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real processes, and real signals. */
@Timeout(300)
@DisabledOnOs(OS.WINDOWS)
class KillTest {
  private static final int KILLS = 50;
  private static final int KILLED = 128 + 9;

  @TempDir Path directory;

  private final Random random = new Random(11);
  private final List<Process> started = new ArrayList<>();

  @AfterEach
  void leaveNoProcess() {
    started.forEach(Process::destroyForcibly);
  }

  private Process start(Path folder, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                Cql.class.getName(),
                "run"));
    command.addAll(List.of(arguments));
    started.add(
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(folder.resolve("err").toFile())
            .start());
    return started.get(started.size() - 1);
  }

  private static String newestCheckpoint(Path folder) {
    return Stream.of(requireNonNullElse(folder.resolve("state").toFile().list(), new String[0]))
        .filter(name -> name.startsWith("checkpoint"))
        .max(Comparator.naturalOrder())
        .orElse("");
  }

  private static void await(Process process, BooleanSupplier condition) {
    while (process.isAlive() && !condition.getAsBoolean()) {
      LockSupport.parkNanos(200_000);
    }
  }

  /** At the start, in the writing of a checkpoint, or a little after one. */
  private void awaitSomeMoment(Process process, Path folder) throws InterruptedException {
    int kind = random.nextInt(10);
    for (int left = kind == 0 ? 0 : 1 + random.nextInt(2); left > 0; left--) {
      String newest = newestCheckpoint(folder);
      await(process, () -> !newestCheckpoint(folder).equals(newest));
    }
    if (kind > 5) {
      await(process, () -> Files.exists(folder.resolve("state/next.tmp")));
    } else {
      Thread.sleep(random.nextInt(kind == 0 ? 500 : 25));
    }
  }

  @Test
  void aRunThatIsKilledFiftyTimesLeavesWhatAnUnbrokenOneDoes() throws Exception {
    Path whole = directory.resolve("whole");
    assertThat(
            cql("compile", Ledgers.write(whole, 24_000), "-o", whole.resolve("job.jar")).status())
        .isZero();
    Path blank = Ledgers.copy(whole, directory.resolve("blank"));
    assertThat(start(whole, "job.jar", "--rejects", "out/rejects.jsonl").waitFor())
        .isEqualTo(ExitStatus.REJECTED);
    Map<String, String> expected = Ledgers.contents(whole.resolve("out"));
    List<String> account =
        Files.readAllLines(whole.resolve("err")).stream()
            .filter(line -> line.matches(".* rows (read|written).*"))
            .toList();
    assertThat(expected.values()).hasSize(8).allMatch(text -> text.length() > 500);

    int kills = 0;
    int inCheckpoints = 0;
    for (int round = 0; kills < KILLS; round++) {
      Path folder = Ledgers.copy(blank, directory.resolve("round" + round));
      int status;
      do {
        boolean isDoomed = kills < KILLS;
        Process run =
            start(
                folder,
                "job.jar",
                "--rejects",
                "out/rejects.jsonl",
                "--state",
                "state",
                "--checkpoint-every",
                isDoomed ? "1ms" : "1s");
        if (isDoomed) {
          awaitSomeMoment(run, folder);
          run.destroyForcibly();
        }
        status = run.waitFor();
        kills += status == KILLED ? 1 : 0;
        inCheckpoints += status == KILLED && Files.exists(folder.resolve("state/next.tmp")) ? 1 : 0;
      } while (status == KILLED);

      assertThat(folder.resolve("err")).content().contains(account);
      assertThat(status).isEqualTo(ExitStatus.REJECTED);
      Map<String, String> found = Ledgers.contents(folder.resolve("out"));
      assertThat(found.keySet()).isEqualTo(expected.keySet());
      found.forEach((name, text) -> assertThat(text.equals(expected.get(name))).as(name).isTrue());
    }
    assertThat(inCheckpoints).isPositive();
  }

  @ParameterizedTest
  @ValueSource(strings = {"INT", "TERM"})
  void aSignalTakesACheckpointAndReportsNoHalfWindow(String signal) throws Exception {
    Path input = Files.writeString(directory.resolve("in.csv"), "ts,v\n1,1\n12,2\n");
    String[] command = {
      "--follow",
      "--state",
      "state",
      "--checkpoint-every",
      "1h",
      "-e",
      "CREATE STREAM s (ts TIMESTAMP FORMAT 'epoch_seconds', v INT) TIME BY ts LATENESS 0 SECONDS FROM FILE 'in.csv';"
          + "SELECT SUM(v) AS v FROM s [TUMBLE 10]"
    };
    Process first = start(directory, command);
    try (BufferedReader out = first.inputReader(UTF_8)) {
      assertThat(out.readLine()).endsWith(":1}");
      Outcome second =
          cql(
              "run",
              "--state",
              directory.resolve("state"),
              "-e",
              "CREATE STREAM s (v INT); SELECT v FROM s");
      assertThat(second.err()).contains("another process is using it");
      assertThat(second.status()).isEqualTo(ExitStatus.WRONG);

      assertThat(
              new ProcessBuilder("sh", "-c", "kill -" + signal + " " + first.pid())
                  .start()
                  .waitFor())
          .isZero();
      assumeTrue(
          first.waitFor(20, TimeUnit.SECONDS) || signal.equals("TERM"),
          "a background job ignores SIGINT");
      assertThat(out.readLine()).isNull();
    }
    assertThat(directory.resolve("err")).content().contains("run the same command to go on");

    Files.writeString(input, "13,4\n21,0\n", StandardOpenOption.APPEND);
    try (BufferedReader out = start(directory, command).inputReader(UTF_8)) {
      assertThat(out.readLine()).endsWith(":6}");
    }
  }
}
