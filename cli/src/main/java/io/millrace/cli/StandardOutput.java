package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

/** Standard output that remembers why it failed, which a plain PrintStream does not. */
final class StandardOutput extends PrintStream {
  private final Watched watched;

  StandardOutput(OutputStream bytes) {
    this(new Watched(bytes));
  }

  private StandardOutput(Watched watched) {
    super(watched, false, UTF_8);
    this.watched = watched;
  }

  /** Whether the reader has gone away, as {@code head} does when it has seen enough. */
  static boolean isClosedPipe() {
    return System.out instanceof StandardOutput out && out.watched.fault.contains("pipe");
  }

  private static final class Watched extends FilterOutputStream {
    private String fault = "";

    Watched(OutputStream out) {
      super(out);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      try {
        out.write(bytes, offset, length);
      } catch (IOException e) {
        fault = String.valueOf(e.getMessage());
        throw e;
      }
    }
  }
}
