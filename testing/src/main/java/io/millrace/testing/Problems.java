package io.millrace.testing;

import io.millrace.api.CompileException;
import io.millrace.api.Diagnostic;
import io.millrace.api.Rejection;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Collects what goes wrong in a run, and compares it with a script's {@code !} lines. */
final class Problems {
  private static final List<String> KINDS =
      List.of(
          "error",
          "warning",
          "refused",
          "stopped",
          "failed",
          "late",
          "ahead",
          "malformed",
          "nothing");

  private final List<Line> expected;
  private final boolean warningsCount;
  private final List<String> actual = new ArrayList<>();
  private final List<Diagnostic> errors = new ArrayList<>();

  Problems(List<Line> lines) {
    expected = lines.stream().filter(line -> !line.body().equals("nothing")).toList();
    warningsCount =
        expected.size() < lines.size()
            || lines.stream().anyMatch(line -> line.body().startsWith("warning"));
  }

  static Line checked(Line line) {
    if (!line.body().startsWith("...") && KINDS.stream().noneMatch(line.body()::startsWith)) {
      throw line.mistake("a ! line starts with one of " + String.join(", ", KINDS));
    }
    return line;
  }

  void add(String kind, @Nullable String message) {
    if (warningsCount || !kind.equals("warning")) {
      actual.add(kind + " " + message);
    }
  }

  void add(Rejection rejected) {
    add(lowerCase(rejected.reason()), rejected.toString());
  }

  void add(Diagnostic found) {
    int[] line = found.sourceLine().codePoints().toArray();
    int start = Math.min(found.column() - 1, line.length);
    String place = new String(line, start, Math.min(found.length(), line.length - start));
    add(lowerCase(found.severity()), "[" + place + "] " + found.message());
    if (found.severity() == Diagnostic.Severity.ERROR) {
      errors.add(found);
    }
  }

  /** Whether what has gone wrong so far is the start of what is expected. */
  boolean areForeseen() {
    return actual.size() <= expected.size()
        && IntStream.range(0, actual.size()).allMatch(i -> fits(expected.get(i), actual.get(i)));
  }

  void check(Line heading) {
    if (areForeseen() && actual.size() == expected.size()) {
      return;
    } else if (expected.isEmpty() && !errors.isEmpty()) {
      throw new CompileException(errors);
    }
    throw mismatch(heading);
  }

  Mismatch mismatch(Line heading) {
    List<String> shown =
        expected.stream()
            .map(line ->
                actual.stream().filter(found -> fits(line, found)).findFirst().orElse(line.body()))
            .toList();
    Line place = expected.isEmpty() ? heading : expected.get(0);
    return new Mismatch(place, "the problems differ", marked(shown), marked(actual));
  }

  private static List<String> marked(List<String> problems) {
    return problems.stream().map(problem -> "! " + problem).toList();
  }

  /** A line gives the start of a problem, with ... for any text. */
  private static boolean fits(Line line, String problem) {
    String[] parts = line.body().split("\\.\\.\\.", -1);
    int end = problem.startsWith(parts[0]) ? parts[0].length() : -1;
    for (int i = 1; i < parts.length && end >= 0; i++) {
      int start = problem.indexOf(parts[i], end);
      end = start < 0 ? -1 : start + parts[i].length();
    }
    return end >= 0;
  }

  private static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
