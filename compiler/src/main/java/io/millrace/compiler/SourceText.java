package io.millrace.compiler;

import io.millrace.api.Diagnostic;
import io.millrace.grammar.tree.Span;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Turns places in a text into lines and columns. */
final class SourceText {
  private final String name;
  private final int[] text;
  private final int[] lineStarts;

  SourceText(String name, String source) {
    this.name = name;
    text = source.codePoints().toArray();
    lineStarts = IntStream.rangeClosed(0, text.length).filter(this::startsLine).toArray();
  }

  private boolean startsLine(int at) {
    return at == 0
        || text[at - 1] == '\n'
        || (text[at - 1] == '\r' && (at == text.length || text[at] != '\n'));
  }

  Diagnostic diagnostic(Diagnostic.Severity severity, Span span, String message) {
    int start = Math.min(Math.max(0, span.start()), text.length);
    int found = Arrays.binarySearch(lineStarts, start);
    int line = found >= 0 ? found : -found - 2;
    int first = lineStarts[line] + (line == 0 && start > 0 && text[0] == '\uFEFF' ? 1 : 0);
    int end = start;
    while (end < text.length && text[end] != '\n' && text[end] != '\r') {
      end++;
    }
    int length = Math.min(span.end(), end) - start;
    return new Diagnostic(
        severity,
        name,
        line + 1,
        start - first + 1,
        length,
        message,
        new String(text, first, end - first));
  }
}
