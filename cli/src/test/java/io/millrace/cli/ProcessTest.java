package io.millrace.cli;

import static io.millrace.cli.Outcome.cql;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What needs a class path or pipes of its own. */
@Timeout(120)
class ProcessTest {
  private static final List<String> CLASS_PATH =
      List.of(System.getProperty("java.class.path").split(File.pathSeparator));

  @TempDir Path directory;

  private Process start(List<String> classPath, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath), Cql.class.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command)
        .directory(directory.toFile())
        .redirectError(directory.resolve("err").toFile())
        .start();
  }

  @Test
  void aJarRunsWithoutAntlrOrAsm() throws Exception {
    Path script = Trades.write(directory);
    assertThat(cql("compile", script, "-o", directory.resolve("means.jar")).status()).isZero();
    List<String> without =
        CLASS_PATH.stream()
            .filter(entry -> !Path.of(entry).toFile().getName().matches("(antlr|asm).*\\.jar"))
            .toList();
    assertThat(CLASS_PATH.size() - without.size()).isGreaterThanOrEqualTo(2);

    Process run = start(without, "run", "means.jar");

    assertThat(run.getInputStream())
        .asString(UTF_8)
        .isEqualTo(cql("run", script).out())
        .isNotEmpty();
    assertThat(run.waitFor()).isZero();
  }

  @Test
  void aRowComesOutWhileTheInputIsOpen() throws Exception {
    String text = "CREATE STREAM s (n INT) FROM FILE '-'; SELECT n + 1 AS next FROM s";
    Process run = start(CLASS_PATH, "run", "-e", text);
    try (Writer in = run.outputWriter(UTF_8)) {
      in.write("{\"n\":1}\n");
      in.flush();
      assertThat(run.inputReader(UTF_8).readLine()).endsWith("\"next\":2}");
    }
    assertThat(run.waitFor()).isZero();
  }

  @Test
  void aDriverLogsNoPassword() throws Exception {
    String text =
        "CREATE STREAM s (n INT) FROM JDBC 'jdbc:postgresql://127.0.0.1:1?password=s3cret'"
            + " WITH (table = 't'); SELECT n FROM s";

    assertThat(start(CLASS_PATH, "run", "-e", text).waitFor()).isEqualTo(ExitStatus.WRONG);
    assertThat(directory.resolve("err"))
        .content()
        .contains("check the URL")
        .doesNotContain("s3cret");
  }

  @Test
  void aClosedPipeStopsTheRunQuietly() throws Exception {
    Files.writeString(directory.resolve("s.csv"), "n\n" + "1\n".repeat(100_000));
    Process run =
        start(
            CLASS_PATH, "run", "-e", "CREATE STREAM s (n INT); SELECT n FROM s", "--input=s=s.csv");
    try (BufferedReader out = run.inputReader(UTF_8)) {
      assertThat(out.readLine()).endsWith("\"n\":1}");
    }
    assertThat(run.waitFor()).isZero();
    assertThat(directory.resolve("err")).isEmptyFile();
  }

  @Test
  void aFollowedGlobWaitsForEachFileAndAStopCompletesItsOutput() throws Exception {
    Files.writeString(directory.resolve("a.csv"), "ts\n1\n25\n");
    Files.writeString(directory.resolve("b.csv"), "ts\n");
    String text =
        """
        CREATE STREAM s (ts TIMESTAMP FORMAT 'epoch_seconds') TIME BY ts LATENESS 0 SECONDS FROM FILE '*.csv';
        SELECT ts FROM s;
        SELECT COUNT(*) AS n FROM s [TUMBLE 10];
        SELECT COUNT(*) AS n FROM s [TUMBLE 10] INTO FILE 'counts.json'\
        """;
    Process run = start(CLASS_PATH, "run", "--follow", "-e", text);
    try (BufferedReader out = run.inputReader(UTF_8)) {
      assertThat(out.readLine() + out.readLine()).contains("00:00:25Z").doesNotContain("\"n\"");
      Files.writeString(directory.resolve("b.csv"), "2\n12\n", StandardOpenOption.APPEND);
      assertThat(out.lines().filter(line -> line.contains("\"n\"")).findFirst().orElseThrow())
          .endsWith(":2}");
    } finally {
      run.toHandle().destroy();
    }
    run.waitFor();
    assertThat(directory.resolve("counts.json")).content().endsWith("\"n\":2}\n]\n");
    assertThat(directory.resolve("err")).content().contains("4 rows read = 4 used");
  }

  @Test
  void findsJavaFunctionsOnTheClassPath() throws IOException {
    Path source =
        Files.writeString(
            directory.resolve("Tax.java"),
            "public class Tax { public static double gross(double net) { return net * 1.5; } }");
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, source.toString()))
        .isZero();
    Path script = Trades.write(directory);
    String text = "CREATE FUNCTION gross AS JAVA 'Tax.gross'; SELECT gross(price) AS g FROM trades";
    assertThat(cql("run", script, "-e", text, "--classpath", directory).out())
        .contains("\"g\":16.5");
    assertThat(cql("run", script, "-e", text).status()).isEqualTo(2);
  }
}
