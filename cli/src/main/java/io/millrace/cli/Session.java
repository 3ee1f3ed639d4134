package io.millrace.cli;

import static java.util.stream.Collectors.joining;

import io.millrace.api.CompileException;
import io.millrace.api.Diagnostic;
import io.millrace.api.Program;
import io.millrace.grammar.Lexeme;
import io.millrace.grammar.tree.Span;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.Declaration;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The declarations of a shell: those of its file, which is read anew each time, and those typed so
 * far. Together they always compile.
 */
final class Session {
  /** A query, and the statements that it needs besides those of the file. */
  record Task(String query, String text) {}

  private final @Nullable Path file;

  /** By name; the names of functions are apart from the others, and end with a parenthesis. */
  private final Map<String, String> typed = new LinkedHashMap<>();

  Session(@Nullable Path file) {
    this.file = file;
  }

  /** Splits text at its semicolons. */
  static List<String> statements(String text) {
    int[] points = text.codePoints().toArray();
    List<String> statements = new ArrayList<>();
    List<Lexeme> words = Lexeme.of(text);
    int first = 0;
    for (int i = 0; i <= words.size(); i++) {
      if (i == words.size() || words.get(i).is(";")) {
        if (first < i) {
          Span span = words.get(first).span().to(words.get(i - 1).span());
          statements.add(new String(points, span.start(), span.end() - span.start()));
        }
        first = i + 1;
      }
    }
    return statements;
  }

  /** Every declaration, as one text. */
  String text() {
    return Script.of(file, join(typed.values().stream())).text();
  }

  /**
   * Checks a statement, and keeps it in place of any of its name. A query is also to be run.
   *
   * @throws CompileException if it is wrong, or breaks another; nothing has changed then
   */
  Optional<Task> take(String statement) {
    List<Lexeme> words = Lexeme.of(statement);
    String key = key(words);
    Map<String, String> others = new LinkedHashMap<>(typed);
    others.remove(key);
    String text = join(Stream.concat(Stream.of(statement), others.values().stream()));
    Program program = check(text);
    if (key.isEmpty()) {
      return Optional.of(new Task(lastUnnamed(program), text));
    }
    typed.put(key, statement);
    return words.get(1).is("QUERY") ? Optional.of(task(words.get(2).name())) : Optional.empty();
  }

  private Program check(String text) {
    try {
      return Script.of(file, text).check();
    } catch (CompileException e) {
      throw new CompileException(e.diagnostics().stream().map(Session::named).toList());
    }
  }

  private static Diagnostic named(Diagnostic d) {
    String source = d.source().equals(Script.INLINE) ? "input" : d.source();
    return new Diagnostic(
        d.severity(), source, d.line(), d.column(), d.length(), d.message(), d.sourceLine());
  }

  Task task(String query) {
    return new Task(query, join(typed.values().stream()));
  }

  /** Empty for a query without a name. */
  private static String key(List<Lexeme> words) {
    if (words.size() < 3 || !(words.get(0).is("CREATE") || words.get(0).is("SET"))) {
      return "";
    }
    boolean isApart = Stream.of("FUNCTION", "AGGREGATE").anyMatch(words.get(1)::is);
    return words.get(0).is("SET")
        ? ";"
        : words.get(2).name().toLowerCase(Locale.ROOT) + (isApart ? "(" : "");
  }

  private static String lastUnnamed(Program program) {
    return ((CompiledProgram) program)
        .manifest().declarations().stream()
            .filter(Declaration::isBare)
            .map(Declaration::name)
            .reduce("", (earlier, later) -> later);
  }

  private static String join(Stream<String> statements) {
    return statements.map(statement -> statement + ";\n").collect(joining());
  }
}
