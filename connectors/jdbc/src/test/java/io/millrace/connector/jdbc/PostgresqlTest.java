package io.millrace.connector.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Starts a server of its own, on loopback. The Maven profile {@code postgresql} turns it on. */
@EnabledIfSystemProperty(named = "millrace.postgresql", matches = "true")
class PostgresqlTest extends DatabaseCases {
  /** PostgreSQL does not run as root. */
  private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

  @TempDir static Path folder;
  private static String programs;
  private static int port;

  @BeforeAll
  static void start() throws Exception {
    if (IS_ROOT) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
    }
    programs = run("pg_config", "--bindir").strip();
    Files.writeString(folder.resolve("password"), PASSWORD);
    run(
        programs + "/initdb",
        "--no-sync",
        "-E",
        "UTF8",
        "--no-locale",
        "-A",
        "scram-sha-256",
        "-U",
        USER,
        "--pwfile=password",
        "data");
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    run(
        programs + "/pg_ctl",
        "start",
        "-D",
        "data",
        "-l",
        "log",
        "-o",
        "-F -k '' -h 127.0.0.1 -p " + port);
  }

  @AfterAll
  static void stop() throws Exception {
    run(programs + "/pg_ctl", "stop", "-D", "data", "-m", "immediate");
  }

  private static String run(String... words) throws Exception {
    List<String> command =
        new ArrayList<>(IS_ROOT ? List.of("runuser", "-u", "postgres", "--") : List.of());
    command.addAll(List.of(words));
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  @Override
  String url() {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
  }

  @Override
  String dropOthers() {
    return "SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity"
        + " WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()";
  }

  @Test
  void textAndNestedValuesFitItsOwnTypes() throws SQLException {
    execute("CREATE TABLE t (k UUID, n JSONB)");
    deploy(
        "CREATE STREAM s (ts TIMESTAMP, k VARCHAR, n INT); SELECT k, ARRAY[n] AS n FROM s INTO"
            + endpoint("table = t, key = k"));
    String id = "00000000-0000-0000-0000-000000000001";
    send(1, id, 1);
    send(2, id, 2);

    assertThat(contents()).containsExactly("{k=" + id + ", n=[2]}");
    assertThat(
            read(
                "a ARRAY<INT>, i INTERVAL",
                "query = 'SELECT ARRAY[1, 2] a, interval ''25 hours'' i'"))
        .containsExactly("{a=[1,2], i=PT25H}");
  }
}
