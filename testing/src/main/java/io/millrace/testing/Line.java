package io.millrace.testing;

import io.millrace.api.CompileException;
import io.millrace.api.Diagnostic;
import io.millrace.runtime.value.ValueException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A line of a script, or of a file that it includes. Lines count from 1. */
record Line(String source, int number, String text) {
  static List<Line> split(String source, String text) {
    List<Line> lines = new ArrayList<>();
    (text.startsWith("\uFEFF") ? text.substring(1) : text)
        .lines()
        .forEach(line -> lines.add(new Line(source, lines.size() + 1, line)));
    return lines;
  }

  boolean has(String mark) {
    return text.startsWith(mark + " ") || text.startsWith(mark + "\t") || text.equals(mark);
  }

  /** What follows the mark. */
  String body() {
    String[] parts = text.split("\\s", 2);
    return parts.length < 2 ? "" : parts[1].strip();
  }

  Line with(String other) {
    return new Line(source, number, other);
  }

  /** Gives this line as the place of what the reading throws about a value. */
  <T> T read(Supplier<T> reading) {
    try {
      return reading.get();
    } catch (ValueException e) {
      throw mistake(e.getMessage());
    }
  }

  CompileException mistake(String message) {
    int length = text.codePointCount(0, text.length());
    return new CompileException(
        List.of(
            new Diagnostic(Diagnostic.Severity.ERROR, source, number, 1, length, message, text)));
  }

  String place() {
    return source + ":" + number;
  }
}
