package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;

/**
 * The last lines of a terminal, which are drawn again and again. While it is open, whatever else is
 * printed there goes above them. The launcher says what is a terminal, since Java cannot tell.
 */
final class Screen implements AutoCloseable {

  private static final String CLEAR_LINE = "\033[2K";
  private static final String CLEAR_BELOW = "\033[J";
  private static final String CUT_LONG_LINES = "\033[?7l";
  private static final String WRAP_LONG_LINES = "\033[?7h";

  private final PrintStream out = System.out;
  private final PrintStream err = System.err;
  private List<String> shown = List.of();
  private boolean isAtLineStart = true;

  /** For a caller that knows better than the launcher did. */
  static void assumeTerminal(int height) {
    System.setProperty("cql.terminal", "true");
    System.setProperty("cql.lines", String.valueOf(height));
  }

  Screen() {
    if (showsResults()) {
      System.setOut(new PrintStream(new Above(out), false, UTF_8));
    }
    if (showsProgress()) {
      System.setErr(new PrintStream(new Above(err), true, UTF_8));
    }
  }

  static boolean isOutputATerminal() {
    return Boolean.getBoolean("cql.terminal");
  }

  static boolean showsResults() {
    return isOutputATerminal() && height() > 0;
  }

  static boolean showsProgress() {
    return Boolean.getBoolean("cql.progress") && height() > 0;
  }

  /** In lines; 0 for a terminal that cannot move its cursor. */
  static int height() {
    return Integer.getInteger("cql.lines", 0);
  }

  /** Takes fewer lines than the terminal has. */
  synchronized void show(List<String> lines) {
    if (lines.equals(shown) || !isAtLineStart) {
      return;
    }
    StringBuilder frame = new StringBuilder(CUT_LONG_LINES);
    frame.append(shown.isEmpty() ? "" : up(shown.size()));
    lines.forEach(line -> frame.append(CLEAR_LINE).append(line).append('\n'));
    PrintStream terminal = showsResults() ? out : err;
    terminal.print(frame.append(CLEAR_BELOW).append(WRAP_LONG_LINES));
    terminal.flush();
    shown = lines;
  }

  private static String up(int lines) {
    return "\r\033[" + lines + "A";
  }

  @Override
  public void close() {
    show(List.of());
    System.setOut(out);
    System.setErr(err);
  }

  private final class Above extends OutputStream {
    private final PrintStream stream;

    Above(PrintStream stream) {
      this.stream = stream;
    }

    @Override
    public void write(int oneByte) throws IOException {
      write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      synchronized (Screen.this) {
        show(List.of());
        stream.write(bytes, offset, length);
        isAtLineStart = length == 0 ? isAtLineStart : bytes[offset + length - 1] == '\n';
      }
      if (stream.checkError()) {
        throw new IOException("the terminal is closed");
      }
    }
  }
}
