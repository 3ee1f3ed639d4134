package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What text that is deployed over HTTP may name. */
@Timeout(60)
public class SandboxTest {
  private static final AtomicBoolean LOADED = new AtomicBoolean();
  private static final String STREAM = "CREATE STREAM s (v INT); ";

  public static final class Forbidden {
    static {
      LOADED.set(true);
    }

    public static int one() {
      return 1;
    }

    private Forbidden() {}
  }

  public static final class Allowed {
    public static int twice(int v) {
      return 2 * v;
    }

    public static int thrice(int v) {
      return 3 * v;
    }

    private Allowed() {}
  }

  @TempDir private Path folder;
  @AutoClose private final Hook hook = new Hook();
  @AutoClose private final Hook otherHook = new Hook();
  private Path in;
  private Path out;

  @BeforeEach
  void makeFiles() throws IOException {
    in = Files.createDirectory(folder.resolve("in"));
    out = Files.createDirectory(folder.resolve("out"));
    Files.writeString(in.resolve("t.csv"), "v\n1\n");
    Files.writeString(folder.resolve("inside.csv"), "v\n2\n");
  }

  private Served allowing() {
    Permissions some =
        new Permissions(
            List.of(in),
            List.of(out),
            List.of(Allowed.class.getName() + ".twice"),
            List.of("PATH"),
            List.of(hook.address() + "/"));
    return new Served(settings -> settings.permissions(some));
  }

  private static String reading(Object path) {
    return "CREATE TABLE t (v INT) FROM FILE '%s'; CREATE QUERY rows_of_t AS SELECT v FROM t"
        .formatted(path);
  }

  private static String writing(Object path) {
    return STREAM + "SELECT v FROM s INTO FILE '%s'".formatted(path);
  }

  private static String calling(Class<?> type, String call) {
    String method = call.replaceFirst("\\(.*", "");
    return STREAM
        + "CREATE FUNCTION %s AS JAVA '%s.%1$s'; CREATE QUERY r AS SELECT %s AS v FROM s [ROWS 1]"
            .formatted(method, type.getName(), call);
  }

  @Test
  void byDefaultItNamesNothingOutside() throws IOException {
    try (Served served = new Served()) {
      Served.Reply refusal = served.put("a", "\n" + reading(in.resolve("t.csv"))).is(403);
      assertThat(refusal.error()).contains("a:2:29", "may not read the file", "--allow-read");
      assertThat(refusal.json().at("/diagnostics/0/line").asInt()).isEqualTo(2);
      for (String text :
          List.of(
              reading("-"),
              writing("-"),
              writing(out.resolve("x.csv")),
              calling(Forbidden.class, "one()"),
              "CREATE AGGREGATE g AS JAVA '%s'".formatted(Forbidden.class.getName()),
              STREAM + "SELECT v FROM s INTO HTTP '%s'".formatted(hook.address()),
              "SELEKT; " + calling(Forbidden.class, "one()"))) {
        served.put("a", text).is(403);
        served.put("a?dry_run=true", text).is(403);
      }
      assertThat(served.get("/applications").json()).isEmpty();
    }
    assertThat(LOADED).isFalse();
    assertThat(out).isEmptyDirectory();
  }

  @Test
  void anAllowedFolderHasNoWayOut() throws IOException {
    Files.createSymbolicLink(in.resolve("up"), folder);
    Files.createSymbolicLink(out.resolve("dangling.csv"), folder.resolve("new.csv"));
    Files.createSymbolicLink(out.resolve("1"), folder);
    try (Served served = allowing()) {
      for (String text :
          List.of(
              reading(folder.resolve("inside.csv")),
              reading(folder.resolve("in*")),
              reading(in + "/../inside.csv"),
              reading(in + "/*/../../inside.csv"),
              reading(in + "/up/inside.csv"),
              reading(in + "/*/inside.csv"),
              reading(in + "/**/inside.csv"),
              reading(in + "/{up}/inside.csv"),
              writing(out + "/{v}/x.csv"),
              reading(in + "/\0"),
              reading(out.resolve("x.csv")),
              writing(in.resolve("t.csv")),
              writing(out + "side/x.csv"),
              writing(out.resolve("dangling.csv")))) {
        assertThat(served.put("a", text).status()).as(text).isEqualTo(403);
      }
      Files.delete(in.resolve("up"));
      Files.createSymbolicLink(in.resolve("same"), in.resolve("t.csv"));
      served.put("a", reading(in.resolve("t*.csv"))).is(201);
      served.put("b", writing(out.resolve("x.csv"))).is(201);
    }
  }

  @Test
  void whatIsAllowedIsAllowedAlone() throws Exception {
    String posting =
        STREAM + "SELECT v FROM s INTO HTTP '%s/rows' WITH (\"header.X-Note\" = '${%s}')";
    try (Served served = allowing()) {
      assertThat(served.put("a", posting.formatted(otherHook.address(), "PATH")).is(403).error())
          .contains("--allow-address");
      assertThat(served.put("a", posting.formatted(hook.address(), "HOME")).is(403).error())
          .contains("--allow-env");
      served.put("a", posting.formatted(hook.address(), "PATH")).is(201);
      served.put("b", calling(Allowed.class, "thrice(v)")).is(403);
      served.put("b", calling(Allowed.class, "twice(v)")).is(201);
      served.post("/streams/s", "v\n21").is(200);
      assertThat(hook.bodies.take()).contains("\"v\":21");
      assertThat(served.snapshot("r")).containsExactly("{\"v\":42}");
    }
  }

  @Test
  void theOperatorsFilesNeedNoPermissionAndAreNotGivenOut() throws IOException {
    Path file = Files.writeString(folder.resolve("own.cql"), calling(Allowed.class, "thrice(v)"));
    try (Served served = new Served(settings -> settings.file(file))) {
      assertThat(served.get("/applications/own").is(200).json().has("text")).isFalse();
      served.put("a", "CREATE QUERY lent AS SELECT thrice(v) AS v FROM s").is(201);
      served.put("own", Files.readString(file)).is(403);
    }
  }

  @Test
  void noPermissionCoversTheServersOwnFiles() throws IOException {
    Path file = Files.writeString(out.resolve("own.cql"), STREAM);
    Permissions some = new Permissions(List.of(in), List.of(out), List.of(), List.of(), List.of());
    assertThatThrownBy(() -> new Served(settings -> settings.permissions(some).file(file)))
        .hasMessageContaining("--allow-write");
    assertThatThrownBy(() ->
            new Served(settings ->
                settings.permissions(some).state(in.resolve("state"), Duration.ofHours(1))))
        .hasMessageContaining("--allow-read");
  }
}
