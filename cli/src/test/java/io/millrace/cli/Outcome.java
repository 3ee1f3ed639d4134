package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.stream.Stream;

/** What a command gave back. */
record Outcome(int status, String out, String err) {
  /** Runs the command in this process, with the given standard input. */
  static Outcome withInput(String input, Object... arguments) {
    InputStream in = System.in;
    PrintStream out = System.out;
    PrintStream err = System.err;
    ByteArrayOutputStream results = new ByteArrayOutputStream();
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    System.setIn(new ByteArrayInputStream(input.getBytes(UTF_8)));
    System.setOut(new StandardOutput(results));
    System.setErr(new PrintStream(messages, true, UTF_8));
    try {
      int status = Cql.execute(Stream.of(arguments).map(Object::toString).toArray(String[]::new));
      return new Outcome(status, results.toString(UTF_8), messages.toString(UTF_8));
    } finally {
      System.setIn(in);
      System.setOut(out);
      System.setErr(err);
    }
  }

  static Outcome cql(Object... arguments) {
    return withInput("", arguments);
  }
}
