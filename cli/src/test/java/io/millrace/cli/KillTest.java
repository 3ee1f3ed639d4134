package io.millrace.cli;

import static io.millrace.cli.Outcome.cql;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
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
  private static final int LANES = 2;
  private static final int KILLED = 128 + 9;

  @TempDir Path directory;

  private final List<Process> started = new CopyOnWriteArrayList<>();
  private List<String> jvmOptions = List.of("-cp", System.getProperty("java.class.path"));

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
                "-XX:-UsePerfData"));
    command.addAll(jvmOptions);
    command.addAll(List.of(Cql.class.getName(), "run"));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(folder.resolve("err").toFile())
            .start();
    started.add(process);
    return process;
  }

  private Process startJob(Path folder, String interval) throws IOException {
    return start(
        folder,
        "job.jar",
        "--rejects",
        "out/rejects.jsonl",
        "--state",
        "state",
        "--checkpoint-every",
        interval);
  }

  /** Most of each life is the loading of classes, which an archive spares it. That needs jars. */
  private void shareClasses(Path trial) throws IOException, InterruptedException {
    List<String> jars = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      String jar =
          entry.endsWith(".jar") ? entry : directory.resolve(jars.size() + ".jar").toString();
      if (Files.isDirectory(Path.of(entry))) {
        ToolProvider.findFirst("jar")
            .orElseThrow()
            .run(System.out, System.err, "c0f", jar, "-C", entry, ".");
      }
      jars.add(jar);
    }
    String classPath = String.join(File.pathSeparator, jars);
    jvmOptions =
        List.of(
            "-Xlog:disable",
            "-cp",
            classPath,
            "-XX:ArchiveClassesAtExit=" + directory.resolve("classes"));
    startJob(trial, "100ms").waitFor();
    jvmOptions =
        List.of(
            "-Xlog:disable",
            "-cp",
            classPath,
            "-XX:SharedArchiveFile=" + directory.resolve("classes"));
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
  private static void awaitSomeMoment(Process process, Path folder, Random random)
      throws InterruptedException {
    int kind = random.nextInt(10);
    for (int left = kind == 0 ? 0 : 1 + random.nextInt(2); left > 0; left--) {
      String newest = newestCheckpoint(folder);
      await(process, () -> !newestCheckpoint(folder).equals(newest));
    }
    if (kind > 5) {
      await(process, () -> Files.exists(folder.resolve("state/next.tmp")));
    } else {
      Thread.sleep(random.nextInt(kind == 0 ? 400 : 25));
    }
  }

  @Test
  void fiftyKillsLeaveWhatAnUnbrokenRunDoes() throws Exception {
    Path blank = directory.resolve("blank");
    assertThat(
            cql("compile", Ledgers.write(blank, 14_000), "-o", blank.resolve("job.jar")).status())
        .isZero();
    shareClasses(Ledgers.copy(blank, directory.resolve("trial")));
    Path whole = Ledgers.copy(blank, directory.resolve("whole"));
    assertThat(start(whole, "job.jar", "--rejects", "out/rejects.jsonl").waitFor())
        .isEqualTo(ExitStatus.REJECTED);
    assertThat(Ledgers.contents(whole.resolve("out")).values())
        .hasSize(8)
        .allMatch(text -> text.length() > 300);

    ExecutorService threads = Executors.newFixedThreadPool(LANES);
    try {
      int inCheckpoints = 0;
      for (Future<Integer> lane :
          threads.invokeAll(
              IntStream.range(0, LANES)
                  .<Callable<Integer>>mapToObj(lane -> () -> killAndResume(blank, whole, lane))
                  .toList())) {
        inCheckpoints += lane.get();
      }
      assertThat(inCheckpoints).isPositive();
    } finally {
      threads.shutdownNow();
    }
  }

  /**
   * Starts again whenever the job is finished first. Gives the kills that cut a checkpoint short.
   */
  private int killAndResume(Path blank, Path whole, int lane)
      throws IOException, InterruptedException {
    Random random = new Random(lane);
    int kills = 0;
    int inCheckpoints = 0;
    for (int round = 0; kills < KILLS / LANES; round++) {
      Path folder = Ledgers.copy(blank, directory.resolve(lane + "-" + round));
      int status;
      do {
        boolean isDoomed = kills < KILLS / LANES;
        Process run = startJob(folder, isDoomed ? "1ms" : "1s");
        if (isDoomed) {
          awaitSomeMoment(run, folder, random);
          run.destroyForcibly();
        }
        status = run.waitFor();
        kills += status == KILLED ? 1 : 0;
        inCheckpoints += status == KILLED && Files.exists(folder.resolve("state/next.tmp")) ? 1 : 0;
      } while (status == KILLED);

      assertThat(status).as(Files.readString(folder.resolve("err"))).isEqualTo(ExitStatus.REJECTED);
      assertThat(account(folder)).isNotEmpty().isEqualTo(account(whole));
      assertThat(Ledgers.files(folder.resolve("out")))
          .hasSameSizeAs(Ledgers.files(whole.resolve("out")))
          .allSatisfy(file ->
              assertThat(file).hasSameBinaryContentAs(whole.resolve(folder.relativize(file))));
    }
    return inCheckpoints;
  }

  private static List<String> account(Path folder) throws IOException {
    return Files.readAllLines(folder.resolve("err")).stream()
        .filter(line -> line.matches(".* rows (read|written).*"))
        .toList();
  }

  /** As when Ctrl-C reaches the writer of a pipe first. */
  @Test
  void aSignalJustAfterTheEndOfAPipeFinishesNothing() throws Exception {
    Process run =
        start(
            directory,
            "--state",
            "state",
            "-e",
            "CREATE STREAM s (ts TIMESTAMP FORMAT 'epoch_seconds', v INT) TIME BY ts LATENESS 0 SECONDS FROM FILE '-';"
                + "SELECT SUM(v) AS v FROM s [TUMBLE 10]");
    try (BufferedReader out = run.inputReader(UTF_8)) {
      run.outputWriter(UTF_8).append("ts,v\n1,1\n12,2\n").flush();
      assertThat(out.readLine()).endsWith(":1}");
      run.getOutputStream().close();
      run.toHandle().destroy();
      assertThat(out.readLine()).isNull();
    }
    assertThat(directory.resolve("err")).content().contains("run the same command to go on");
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
