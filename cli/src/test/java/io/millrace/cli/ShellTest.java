package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jline.terminal.impl.jni.JniNativePty;
import org.jline.terminal.impl.jni.JniTerminalProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the shell in a process of its own. Reads from a terminal cannot be interrupted. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ShellTest {
  @TempDir Path directory;

  private ProcessBuilder shell(String... launcher) {
    List<String> command = new ArrayList<>(List.of(launcher));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of("-Duser.home=" + directory, "-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(Cql.class.getName(), "shell"));
    return new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
  }

  /**
   * The terminal is the process's controlling one, so it is the kernel that makes Ctrl-C a signal.
   */
  @Test
  @EnabledOnOs(OS.LINUX)
  void atATerminal() throws Exception {
    Files.writeString(directory.resolve("s.csv"), "amount\n21\n");
    assertThat(
            new ProcessBuilder("mkfifo", directory.resolve("live.jsonl").toString())
                .start()
                .waitFor())
        .isZero();
    try (JniNativePty pty = (JniNativePty) new JniTerminalProvider().open(null, null);
        RandomAccessFile live =
            new RandomAccessFile(directory.resolve("live.jsonl").toFile(), "rw")) {
      pty.setSize(org.jline.terminal.Size.of(120, 40));
      File device = new File(pty.getName());
      ProcessBuilder builder =
          shell("setsid", "--ctty", "env", "--default-signal=INT", "TERM=xterm");
      Process process = builder.redirectInput(device).redirectOutput(device).start();
      try {
        converse(new Screen(pty.getMasterInput(), pty.getMasterOutput()), live);
        assertThat(process.waitFor()).isZero();
      } finally {
        process.destroyForcibly();
      }
    }
    assertThat(directory.resolve(".cql_history")).content().contains("SELECT amount * 2");
  }

  private static void converse(Screen screen, RandomAccessFile live) throws IOException {
    screen.await("cql> ");
    screen.type("CREATE STREAM s (amount INT)\r", "\033[1mCREATE", "  -> ");
    screen.type("FROM FILE 's.csv';\r", "\033[?2004l", "cql> ");
    screen.type("SELECT amo\t * 2 FROM s;\r", " 42", "1 row written", "cql> ");
    screen.type("\033OA\r", " 42", "1 row written", "cql> ");
    screen.type("SELECT amuont FROM s;\r", "did you mean `amount`?", "cql> ");

    screen.type("CREATE STREAM s (amount INT) FROM FILE 'live.jsonl';\r", "\033[?2004l", "cql> ");
    live.write("{\"amount\": 1000}\n".getBytes(UTF_8));
    screen.type("SELECT amount + 1 FROM s;\r", "1001");
    live.write("{\"amount\": 2000}\n".getBytes(UTF_8));
    screen.await("2001");
    screen.type("\003", "cql> ");

    screen.type("SELECT half", "half");
    screen.type("\003", "\033[?2004l", "cql> ");
    screen.type(".li\t\r", "STREAM s (amount INT)", "cql> ");
    screen.type("\004");
  }

  @Test
  void statementsFromAPipeStopAtTheFirstMistake() throws Exception {
    Files.writeString(directory.resolve("s.csv"), "n\n21\n");
    Process process = shell().start();
    try (OutputStream in = process.getOutputStream()) {
      in.write(
          """
          CREATE STREAM s (n INT) FROM FILE 's.csv';
          .options --param factor=2
          SELECT n * :factor AS twice, 'a;\\b!' AS text
            FROM s WHERE n != 0;
          SELECT wrong FROM s\
          """
              .getBytes(UTF_8));
    }
    assertThat(process.getInputStream())
        .asString(UTF_8)
        .contains("\"twice\":42,\"text\":\"a;\\\\b!\"", "no column `wrong`");
    assertThat(process.waitFor()).isEqualTo(2);
    assertThat(directory.resolve(".cql_history")).doesNotExist();
  }

  private record Screen(InputStream shown, OutputStream keys) {
    void type(String text, String... expected) throws IOException {
      keys.write(text.getBytes(UTF_8));
      keys.flush();
      for (String each : expected) {
        await(each);
      }
    }

    void await(String expected) throws IOException {
      StringBuilder seen = new StringBuilder();
      while (seen.indexOf(expected) < 0) {
        int next = shown.read();
        assertThat(next).as("%s after %s", expected, seen).isNotNegative();
        seen.append((char) next);
      }
    }
  }
}
