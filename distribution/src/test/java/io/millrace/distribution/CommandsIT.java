package io.millrace.distribution;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Types each page's commands into one shell, in an empty folder, with the archive's {@code cql}.
 * The files that a page takes as given are made by its script in {@code given}.
 */
class CommandsIT {
  private static final Set<String> TYPED = Set.of("sh", "console");
  private static final String PORT = "8080";
  private static final String START =
      """
      set -e
      trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm cql cql-examples' EXIT
      ln -s "$MILLRACE/bin/cql" "$MILLRACE/cql-examples" .
      """;

  @TempDir static Path installed;
  @TempDir Path folder;
  @TempDir Path printed;

  @BeforeAll
  static void unpack() throws Exception {
    String archive = System.getProperty("millrace.archive");
    Process tar =
        new ProcessBuilder("tar", "-xzf", archive, "--strip-components=1", "-C", "" + installed)
            .start();
    assertThat(tar.waitFor()).isZero();
  }

  static Stream<Page> pages() throws IOException {
    return Page.all().stream().filter(page -> page.blocks().stream().anyMatch(CommandsIT::isTyped));
  }

  private static boolean isTyped(Block block) {
    return TYPED.contains(block.language());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("pages")
  void work(Page written) throws Exception {
    Page page = new Page(written.path(), written.text().replace(PORT, freePort()));
    List<Block> typed = page.blocks().stream().filter(CommandsIT::isTyped).toList();

    int status = run(script(page));

    for (Block block : typed.stream().takeWhile(each -> Files.exists(outputOf(each))).toList()) {
      String output = Files.readString(outputOf(block));
      assertThat(block.language().equals("sh") || Transcript.of(block.text()).shows(output))
          .withFailMessage("%s printed:%n%s", block, output)
          .isTrue();
    }
    assertThat(status).as(() -> allThatWasPrinted()).isZero();
  }

  /** An {@code sh} block must succeed; a {@code console} block may show a failure. */
  private String script(Page page) throws IOException {
    StringBuilder script = new StringBuilder(START);
    Path given = Path.of("src/test/given", page.name().replace(".md", ".sh"));
    script.append(Files.exists(given) ? Files.readString(given) : "");
    for (Block block : page.blocks()) {
      block
          .attribute("file")
          .ifPresent(
              name -> script.append("cat >%s <<'EOF'\n%sEOF\n".formatted(name, block.text())));
      if (block.language().equals("sh")) {
        script.append("{\n%s} >'%s' 2>&1\n".formatted(block.text(), outputOf(block)));
      } else if (block.language().equals("console")) {
        String commands = Transcript.of(block.text()).commands();
        script.append("{\n%s\n} >'%s' 2>&1 || true\n".formatted(commands, outputOf(block)));
      }
    }
    return script.toString();
  }

  private int run(String script) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder("bash", "-c", script)
            .directory(folder.toFile())
            .redirectInput(new File("/dev/null"))
            .redirectErrorStream(true)
            .redirectOutput(printed.resolve("shell").toFile());
    builder.environment().put("MILLRACE", installed.toString());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("PATH", installed + "/bin:" + System.getenv("PATH"));
    // The manual shows what a terminal would.
    builder.environment().put("CQL_JAVA_OPTS", "-XX:+UseSerialGC -Dcql.terminal=true");
    Process shell = builder.start();
    if (!shell.waitFor(2, MINUTES)) {
      shell.descendants().forEach(ProcessHandle::destroyForcibly);
      shell.destroyForcibly();
    }
    return shell.waitFor();
  }

  private Path outputOf(Block block) {
    return printed.resolve(block.toString());
  }

  private String allThatWasPrinted() {
    return Stream.of(printed.toFile().listFiles())
        .sorted()
        .map(file -> file.getName() + "\n" + Page.read(file.toPath()).text())
        .reduce("", String::concat);
  }

  private static String freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return String.valueOf(socket.getLocalPort());
    }
  }
}
