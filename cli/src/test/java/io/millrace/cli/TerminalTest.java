package io.millrace.cli;

import static io.millrace.cli.Outcome.cql;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.Progress;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TerminalTest {
  @BeforeEach
  void sitAtATerminal() {
    System.setProperty("cql.terminal", "true");
    System.setProperty("cql.lines", "24");
  }

  @AfterEach
  void leave() {
    System.clearProperty("cql.terminal");
    System.clearProperty("cql.lines");
  }

  @Test
  void aRelationIsLeftAsItLastStood() {
    String query = "SELECT k, COUNT(*) AS n FROM t GROUP BY k";
    String rows = "k\nb\033[2J\na\na\n";
    assertThat(Outcome.withInput(rows, "run", "--input=t=-", "-e", query).out())
        .endsWith("k           n\n----------  -\na           2\nb\\u001b[2J  1\n");
    assertThat(Outcome.withInput(rows, "run", "--input=t=-", "-e", query, "--format=table").out())
        .contains("_op");
  }

  @Test
  void otherTextGoesAboveWhatIsRedrawn() {
    PrintStream out = System.out;
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    System.setOut(new PrintStream(bytes, true, UTF_8));
    try (Screen screen = new Screen()) {
      screen.show(List.of("a", "b"));
      screen.show(List.of("c"));
      System.out.print("row\n");
      screen.show(List.of("d"));
    } finally {
      System.setOut(out);
    }
    String moves =
        bytes
            .toString(UTF_8)
            .replaceAll("\r\033\\[(\\d)A", "<up $1>")
            .replaceAll("\033\\[[?\\d]*.", "");
    assertThat(moves).isEqualTo("a\nb\n<up 2>c\n<up 1>row\nd\n<up 1>");
  }

  @Test
  void progressHasARateAndTheTimeLeft() {
    ProgressBar bar = new ProgressBar();
    assertThat(bar.line(new Progress(60_000, 0.25), 30))
        .isEqualTo("[#####...............]  25%  60,000 rows  2,000 rows/s  1:30 left");
    assertThat(bar.line(new Progress(60_010, Double.NaN), 32)).isEqualTo("60,010 rows  5 rows/s");
  }

  @Test
  void helpHasExamplesAndCompletionHasOptions() {
    assertThat(cql("run", "--help").out()).contains("Examples:", "cql run alerts.cql --follow");
    assertThat(cql("completion").out()).contains("--follow", "infer");
  }
}
