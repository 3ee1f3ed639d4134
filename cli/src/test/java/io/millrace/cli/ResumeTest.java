package io.millrace.cli;

import static io.millrace.cli.Outcome.cql;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Millrace;
import io.millrace.api.Account;
import io.millrace.api.Deployment;
import io.millrace.api.Ending;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A crash is a copy of the job's folder, made while the run goes on. */
class ResumeTest extends StoppedJobs {
  @Test
  void aCrashAfterAnyBatchLosesAndRepeatsNothing() throws IOException {
    Path whole = Ledgers.write(directory.resolve("whole"), 4_000).getParent();
    List<Path> crashes = new ArrayList<>();
    Account account;
    try (Engine engine = engine(whole)) {
      Deployment deployment = engine.deploy(program(whole));
      Set<String> states = new HashSet<>();
      deployment.onProgress(progress -> {
        if (states.add(deployment.account().toString())) {
          crashes.add(Ledgers.copy(whole, directory.resolve("crash" + crashes.size())));
          checkpoint(engine);
        }
      });
      account = deployment.run(Ending.AT_LAST_ROW);
    }
    Path beforeCommit = Ledgers.copy(whole, directory.resolve("last"));
    Files.delete(
        Collections.max(
            Ledgers.files(beforeCommit.resolve("state")).stream()
                .filter(file -> !file.endsWith("lock"))
                .toList()));
    crashes.add(beforeCommit);

    assertThat(crashes).hasSizeGreaterThan(6);
    for (Path crash : crashes) {
      try (Engine engine = engine(crash)) {
        assertThat(engine.deploy(program(crash)).run(Ending.AT_LAST_ROW)).isEqualTo(account);
      }
      assertThat(Ledgers.contents(crash.resolve("out")))
          .as(crash.toString())
          .isEqualTo(Ledgers.contents(whole.resolve("out")));
    }
  }

  @Test
  void aFinishedRunChangesNothing() throws IOException {
    Ledgers.write(directory, 2_000);
    Outcome first = run(directory, "--rejects", directory.resolve("out/rejects.jsonl"));
    Map<String, String> before = Ledgers.contents(directory);
    for (Path file : Ledgers.files(directory)) {
      Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    }

    Outcome again = run(directory, "--rejects", directory.resolve("out/rejects.jsonl"));

    assertThat(again.status()).isEqualTo(first.status()).isEqualTo(ExitStatus.REJECTED);
    assertThat(again.err()).contains("that run has finished", "trades: 2,000 rows read");
    assertThat(Ledgers.contents(directory)).isEqualTo(before);
    assertThat(Ledgers.files(directory)).allMatch(file -> file.toFile().lastModified() == 0);
  }

  /** The job was stopped part of the way. Every later version must go on with it. */
  @Test
  void aFolderOfTheFirstFormatIsResumed() throws IOException {
    unzip("/format-1-folder.zip");
    assertThat(run(directory).err())
        .contains("going on from the checkpoint", "trades: 3,000 rows read")
        .doesNotContain("has finished");
    Map<Path, List<String>> resumed = sortedLines(directory.resolve("out"));
    cql("run", directory.resolve("job.cql"));
    assertThat(resumed).hasSize(7).isEqualTo(sortedLines(directory.resolve("out")));
  }

  /** The same for a job that was following its file, and that has rejected a row. */
  @Test
  void aFolderOfALiveRunInTheFirstFormatIsResumed() throws IOException {
    unzip("/format-1-live-folder.zip");
    Files.writeString(
        directory.resolve("in.csv"), "bad,1\n" + rows(25, 40), StandardOpenOption.APPEND);
    assertThat(run(directory, "--rejects", directory.resolve("rejects.jsonl")).err())
        .contains("42 rows read = 40 used");
    assertThat(values("sums.csv")).hasSize(4).containsOnly("10");
    assertThat(Files.readAllLines(directory.resolve("rejects.jsonl"))).hasSize(2);
  }

  private void unzip(String resource) throws IOException {
    try (ZipInputStream zip =
        new ZipInputStream(requireNonNull(getClass().getResourceAsStream(resource)))) {
      for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
        Path file = directory.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip, file);
      }
    }
  }

  /** The order of the rows of one instant is no part of the format. */
  private static Map<Path, List<String>> sortedLines(Path folder) throws IOException {
    Map<Path, List<String>> lines = new TreeMap<>();
    for (Path file : Ledgers.files(folder)) {
      try (InputStream in = Files.newInputStream(file)) {
        byte[] bytes =
            (file.toString().endsWith(".gz") ? new GZIPInputStream(in) : in).readAllBytes();
        lines.put(file, new String(bytes, UTF_8).lines().sorted().toList());
      }
    }
    return lines;
  }

  @Test
  void aGzippedFileOfSeveralMembersGetsTheSameBytes() throws IOException {
    Path script =
        job(
            STREAM
                + "FROM FILE 'in.csv'; SELECT ts, REPEAT('x', 300) AS filler FROM s INTO FILE 'out.csv.gz'");
    Files.writeString(directory.resolve("in.csv"), "ts,v\n" + rows(0, 8000));
    cql("run", script);
    byte[] unbroken = Files.readAllBytes(directory.resolve("out.csv.gz"));
    Files.delete(directory.resolve("out.csv.gz"));

    runUpTo(directory, 4000);
    assertThat(run(directory).status()).isZero();
    assertThat(directory.resolve("out.csv.gz")).hasBinaryContent(unbroken);
  }

  @Test
  void aChangedInputIsRefusedAndOneThatHasGrownIsNot() throws IOException {
    job(STREAM + "FROM FILE 'in.csv';" + SUMS + "INTO FILE 'sums.csv'");
    Path input = Files.writeString(directory.resolve("in.csv"), "ts,v\n" + rows(0, 3000));
    runUpTo(directory, 1);
    Files.writeString(input, "ts,v\n0,2\n" + rows(1, 3000));
    Map<String, String> before = Ledgers.contents(directory);

    Outcome refused = run(directory);
    assertThat(refused.err()).contains("in.csv has changed since the checkpoint", "reset s");
    assertThat(refused.status()).isEqualTo(ExitStatus.WRONG);
    assertThat(Ledgers.contents(directory)).isEqualTo(before);

    Files.writeString(input, "ts,v\n" + rows(0, 4000));
    assertThat(run(directory).status()).isZero();
    assertThat(Files.readAllLines(directory.resolve("sums.csv")).stream().skip(1))
        .hasSize(400)
        .allMatch(line -> line.endsWith(",10"));

    Files.writeString(input, "4000,1\n", StandardOpenOption.APPEND);
    assertThat(run(directory).err()).contains("in.csv has changed since the checkpoint");
    assertThat(run(directory, "--reset", "s").err()).contains("a reset gives it no more rows");
  }

  @Test
  void aChangedOutputIsRefused() throws IOException {
    job(STREAM + "FROM FILE 'in.csv' WITH (follow = true);" + SUMS + "INTO FILE 'sums.csv'");
    Files.writeString(directory.resolve("in.csv"), "ts,v\n" + rows(0, 30));
    runUpTo(directory, 30);
    Path output =
        Files.writeString(
            directory.resolve("sums.csv"),
            "my own notes, which are longer than the results were\n".repeat(9));

    assertThat(run(directory).err()).contains("sums.csv: it has changed since the checkpoint");
    assertThat(Files.readAllLines(output)).hasSize(9);
  }

  @Test
  void standardInputIsReadAgainAndMustBeTheSame() throws IOException {
    job(STREAM + "FROM FILE '-';" + SUMS + "INTO FILE 'sums.csv'");
    String text = "ts,v\n" + rows(0, 3000);
    InputStream in = System.in;
    System.setIn(new ByteArrayInputStream(text.getBytes(UTF_8)));
    try {
      runUpTo(directory, 1);
    } finally {
      System.setIn(in);
    }
    Object[] command = {"run", directory.resolve("job.cql"), "--state", directory.resolve("state")};

    for (String other : List.of(text.replace("\n500,1", "\n500,2"), "ts,v\n3000,1\n")) {
      Outcome refused = Outcome.withInput(other, command);
      assertThat(refused.err())
          .contains("standard input does not have the rows that were read before");
      assertThat(refused.status()).isEqualTo(ExitStatus.FAILED);
    }
    assertThat(Outcome.withInput(text, command).err())
        .contains("its first 1,024 rows are left out", "3,000 rows read");
    assertThat(Files.readAllLines(directory.resolve("sums.csv")).stream().skip(1))
        .hasSize(300)
        .allMatch(line -> line.endsWith(",10"));
  }

  @Test
  void aFollowedFileIsFoundAgainAfterItWasRotated() throws IOException {
    job(STREAM + "FROM FILE 'in.csv' WITH (follow = true);" + SUMS + "INTO FILE 'sums.json'");
    Path input = Files.writeString(directory.resolve("in.csv"), "ts,v\n" + rows(0, 15) + "15,");
    runUpTo(directory, 15);
    assertThat(directory.resolve("sums.json")).content().endsWith("\"v\":10}\n]\n");

    Files.writeString(input, "1\n" + rows(16, 25), StandardOpenOption.APPEND);
    Files.move(input, directory.resolve("in.csv.1"));
    Files.writeString(input, rows(25, 41));
    runUpTo(directory, 41);
    assertThat(Files.readAllLines(directory.resolve("sums.json")))
        .hasSize(6)
        .filteredOn(line -> line.contains("\"v\":10}"))
        .hasSize(4);

    Files.writeString(input, rows(50, 90));
    assertThat(run(directory).err()).contains("in.csv has changed since the checkpoint");
  }

  @Test
  void aFollowedGlobStillWaitsForEachOfItsFiles() throws IOException {
    job(STREAM + "FROM FILE 'in-*.csv' WITH (follow = true);" + SUMS + "INTO FILE 'sums-{v}.csv'");
    Files.writeString(directory.resolve("in-a.csv"), "ts,v\n" + rows(0, 25));
    Path slow = Files.writeString(directory.resolve("in-b.csv"), "ts,v\n");
    runUpTo(directory, 25);
    Files.writeString(directory.resolve("in-a.csv"), rows(25, 35), StandardOpenOption.APPEND);
    Files.writeString(slow, rows(0, 12), StandardOpenOption.APPEND);
    runUpTo(directory, 47);
    Files.writeString(slow, rows(12, 22), StandardOpenOption.APPEND);
    runUpTo(directory, 57);

    assertThat(Files.readAllLines(directory.resolve("sums-20.csv"))).hasSize(3);
  }

  @Test
  void aCallerCanKeepTheCheckpointsOfARun() throws IOException {
    job(STREAM + "FROM FILE 'in.csv';" + SUMS + "INTO FILE 'sums.csv'");
    Files.writeString(directory.resolve("in.csv"), "ts,v\n" + rows(0, 4000));
    ByteArrayOutputStream state = new ByteArrayOutputStream();
    try (Engine engine = Millrace.newEngine(new EngineOptions().ownCheckpoints())) {
      Deployment deployment = engine.deploy(program(directory));
      deployment.onProgress(progress -> {
        if (progress.rows() > 0 && state.size() == 0) {
          assertThatCode(() -> engine.checkpoint(state)).doesNotThrowAnyException();
        } else if (progress.rows() > 2000) {
          throw new CancellationException();
        }
      });
      assertThatThrownBy(() -> deployment.run(Ending.AT_LAST_ROW))
          .isInstanceOf(CancellationException.class);
    }
    try (Engine engine = Millrace.newEngine(new EngineOptions().ownCheckpoints())) {
      engine.restore(new ByteArrayInputStream(state.toByteArray()));
      engine.deploy(program(directory)).run(Ending.AT_LAST_ROW);
    }
    assertThat(Files.readAllLines(directory.resolve("sums.csv")).stream().skip(1))
        .hasSize(400)
        .allMatch(line -> line.endsWith(",10"));
  }

  @Test
  void aJarOfAnotherVersionIsRefusedByName() throws IOException {
    Path jar = directory.resolve("old.jar");
    cql("compile", job(STREAM + "FROM FILE '-';" + SUMS), "-o", jar);
    try (FileSystem entries = FileSystems.newFileSystem(jar)) {
      Path manifest = entries.getPath("META-INF/millrace/program");
      int format = ByteBuffer.wrap(Files.readAllBytes(manifest)).getInt();
      try (DataOutputStream out = new DataOutputStream(Files.newOutputStream(manifest))) {
        out.writeInt(format);
        out.writeUTF("0.0.7");
      }
    }
    Outcome outcome = cql("run", jar);
    assertThat(outcome.err())
        .contains(
            "old.jar was compiled for another version of Millrace, 0.0.7", "compile it again");
    assertThat(outcome.status()).isEqualTo(ExitStatus.WRONG);
  }

  @Test
  void aFileCanBeFollowedFromWhereARunStoppedAndThenReadToItsEnd() throws IOException {
    String text = STREAM + "FROM FILE 'in.csv' WITH (follow = %s);" + SUMS + "INTO FILE 'sums.csv'";
    Path input = Files.writeString(directory.resolve("in.csv"), "ts,v\n" + rows(0, 3000));
    job(text.formatted(false));
    runUpTo(directory, 1);
    job(text.formatted(true));
    runUpTo(directory, 3000);
    Files.writeString(input, rows(3000, 3010), StandardOpenOption.APPEND);
    job(text.formatted(false));
    assertThat(run(directory).err()).contains("3,010 rows read = 3,010 used");
    assertThat(values("sums.csv")).hasSize(301).containsOnly("10");
  }

  @ParameterizedTest
  @CsvSource({"true, *.csv was followed", "false, *.csv was not followed"})
  void aGlobIsResumedOnlyAsItWasRead(boolean follows, String refusal) throws IOException {
    String text = STREAM + "FROM FILE '*.csv' WITH (follow = %s); SELECT v FROM s WHERE v < 0";
    Files.writeString(directory.resolve("in.csv"), "ts,v\n" + rows(0, 3000));
    job(text.formatted(follows));
    runUpTo(directory, 1);
    job(text.formatted(!follows));
    assertThat(run(directory).err()).contains(refusal, "reset s");
  }

  @Test
  void aFollowedPipeThatClosesLeavesItsWindowsOpenWhereverTheFolderGoes() throws IOException {
    Path script = job(STREAM + "FROM FILE '-';" + SUMS + "INTO FILE 'sums.csv'");
    Path rejects = directory.resolve("rejects.jsonl");
    Path state = directory.resolve("state");
    for (int day = 0; day < 2; day++) {
      String text = "ts,v\nbad,1\n" + rows(15 * day, 15 * day + 15);
      Outcome.withInput(text, "run", script, "--follow", "--state", state, "--rejects", rejects);
      state =
          Files.move(state, Files.createDirectory(state.resolveSibling("deeper")).resolve("state"));
    }
    assertThat(values("sums.csv")).containsExactly("10", "10");
    assertThat(Files.readAllLines(rejects)).hasSize(2);
  }

  @Test
  void aSplitOutputKeepsItsRowsInAFolderThatTheRunMade() throws IOException {
    job(STREAM + "FROM FILE 'in.csv' WITH (follow = true);" + SUMS + "INTO FILE 'new/{v}.csv'");
    Path input = Files.writeString(directory.resolve("in.csv"), "ts,v\n" + rows(0, 25));
    runUpTo(directory, 25);
    Files.writeString(input, rows(25, 35), StandardOpenOption.APPEND);
    runUpTo(directory, 35);
    assertThat(values("new/10.csv")).hasSize(3);
  }
}
