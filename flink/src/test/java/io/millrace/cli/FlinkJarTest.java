package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.flink.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import org.apache.flink.client.program.PackagedProgram;
import org.apache.flink.client.program.PackagedProgramUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Compiles a job jar, and submits it as {@code flink run} does. */
@Timeout(120)
class FlinkJarTest {
  @TempDir Path folder;

  @BeforeEach
  void compile() throws IOException {
    Files.writeString(
        folder.resolve("sums.cql"),
        """
        CREATE STREAM t (ts TIMESTAMP, k VARCHAR, v INT) TIME BY ts FROM FILE 't.csv';
        CREATE QUERY sums AS SELECT k, SUM(v) AS total FROM t [RANGE 1 MINUTE] GROUP BY k INTO FILE 'sums.csv';
        CREATE QUERY large AS SELECT k FROM t WHERE v > :floor;
        """);
    Files.writeString(
        folder.resolve("t.csv"),
        """
        ts,k,v
        2024-01-01T00:00:02Z,a,2
        2024-01-01T00:00:01Z,a,1
        2024-01-01T00:00:03Z,b,many
        """);
    Path libraries = Files.createDirectory(folder.resolve("libraries"));
    new JarOutputStream(Files.newOutputStream(libraries.resolve("needed.jar"))).close();
    System.setProperty("cql.flink.libraries", libraries.toString());

    assertThat(Cql.execute("compile", in("sums.cql"), "--target", "flink", "-o", in("job.jar")))
        .isZero();
  }

  @Test
  void theJobWritesItsResultsAndItsRejections() throws Exception {
    try (Cluster cluster = new Cluster();
        PackagedProgram program =
            program(
                "--param", "floor=1", "--output", "large=" + in("large"), "--rejects", in("bad"))) {
      assertThat(program.getJobJarAndDependencies())
          .anyMatch(jar -> jar.getPath().endsWith("needed.jar"));
      assertThat(cluster.submit(graphOf(program)).finish().getAllAccumulatorResults())
          .containsEntry("stream t: malformed", 1L);
    }

    assertThat(Cluster.committed(folder.resolve("sums.csv")))
        .containsExactly(
            "_time,_op,k,total",
            "2024-01-01T00:00:01Z,+,a,1",
            "2024-01-01T00:00:02Z,-,a,1",
            "2024-01-01T00:00:02Z,+,a,3");
    assertThat(Cluster.committed(folder.resolve("large")))
        .containsExactly("{\"_time\":\"2024-01-01T00:00:02Z\",\"k\":\"a\"}");
    assertThat(Cluster.committed(folder.resolve("bad")))
        .singleElement()
        .asString()
        .contains("t.csv\",\"position\":4", "\"reason\":\"malformed\"");
  }

  @Test
  void aQueryWhoseResultsWouldGoNowhereIsRefused() throws Exception {
    try (PackagedProgram program = program("--param", "floor=1")) {
      assertThatThrownBy(() -> graphOf(program))
          .hasMessageContaining("query large has no output; add --output large=FOLDER");
    }
  }

  private PackagedProgram program(String... arguments) throws Exception {
    return PackagedProgram.newBuilder()
        .setJarFile(folder.resolve("job.jar").toFile())
        .setArguments(arguments)
        .build();
  }

  private static JobGraph graphOf(PackagedProgram program) throws Exception {
    return PackagedProgramUtils.createJobGraph(program, new Configuration(), 2, false);
  }

  private String in(String name) {
    return folder.resolve(name).toString();
  }
}
