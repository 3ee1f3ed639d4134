package io.millrace.api;

/**
 * An error or a warning about CQL text.
 *
 * @param source the name of the file
 * @param line from 1
 * @param column from 1, in code points
 * @param length of the text at fault within the line, in code points
 * @param message the cause and the likely fix
 * @param sourceLine the text of the line
 */
public record Diagnostic(
    Severity severity,
    String source,
    int line,
    int column,
    int length,
    String message,
    String sourceLine) {
  private static final int CONTEXT = 80;

  /** Whether the text can run all the same. */
  public enum Severity {
    ERROR,
    WARNING
  }

  /** Three lines: the place and the message, the source line, and carets under the fault. */
  @Override
  public String toString() {
    int[] text = sourceLine.codePoints().map(c -> Character.isISOControl(c) ? ' ' : c).toArray();
    int from = Math.min(text.length, Math.max(0, column - 1 - CONTEXT));
    int to = Math.min(text.length, column - 1 + CONTEXT);
    String place = source + ":" + line + ":" + column;
    return (place + (severity == Severity.ERROR ? ": error: " : ": warning: ") + message)
        + ("\n  " + new String(text, from, to - from))
        + ("\n  " + " ".repeat(column - 1 - from))
        + "^".repeat(Math.max(1, Math.min(length, CONTEXT)));
  }
}
