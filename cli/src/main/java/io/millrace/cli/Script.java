package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.Millrace;
import io.millrace.api.CompileException;
import io.millrace.api.Diagnostic;
import io.millrace.api.Program;
import io.millrace.connector.file.FileFaults;
import io.millrace.connector.file.FileFormat;
import io.millrace.connector.file.ScriptFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * CQL text: that of a file, that of {@code -e}, or the one followed by the other.
 *
 * @param name what messages call it
 * @param directory what the paths in it are relative to
 * @param fileLines how many of its lines come from the file
 */
record Script(String text, String name, Path directory, long fileLines) {
  static final String INLINE = "-e";

  static Script of(@Nullable Path file, @Nullable String inline) {
    if (file == null) {
      if (inline == null) {
        throw new UsageException("name a .cql file, or give its text with -e");
      }
      return new Script(inline, INLINE, Path.of("").toAbsolutePath(), 0);
    }
    String text = read(file);
    Path directory = requireNonNull(file.toAbsolutePath().getParent());
    if (inline == null) {
      return new Script(text, FileFaults.name(file), directory, Long.MAX_VALUE);
    }
    String first = text + "\n;\n";
    return new Script(first + inline, FileFaults.name(file), directory, first.lines().count());
  }

  static boolean isJar(@Nullable Path file) {
    return file != null && file.toString().toLowerCase(Locale.ROOT).endsWith(".jar");
  }

  private static String read(Path file) {
    if (isJar(file) || FileFormat.ofFileName(file.toString()) != null) {
      throw new UsageException(FileFaults.name(file) + " is not CQL text; name a .cql file");
    }
    try {
      return ScriptFile.read(file);
    } catch (IOException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }

  /** Compiles the text, and prints its warnings. */
  Program compile() {
    return compileAfter("");
  }

  /** As {@link #compile()}, after whole lines that the user did not write. */
  Program compileAfter(String lines) {
    int added = (int) lines.lines().count();
    try {
      Program program = Millrace.compile(lines + text, name, directory);
      placed(program.warnings(), added).forEach(System.err::println);
      return program;
    } catch (CompileException e) {
      throw new CompileException(placed(e.diagnostics(), added));
    }
  }

  /** Compiles the text in silence. */
  Program check() {
    return placingErrors(() -> Millrace.compile(text, name, directory));
  }

  /** Every error and warning. */
  List<Diagnostic> diagnostics() {
    try {
      return placed(Millrace.compile(text, name, directory).warnings());
    } catch (CompileException e) {
      return placed(e.diagnostics());
    }
  }

  /** Calls the compiler on the text, so that an error in the part from {@code -e} says so. */
  <T> T placingErrors(Supplier<T> compiler) {
    try {
      return compiler.get();
    } catch (CompileException e) {
      throw new CompileException(placed(e.diagnostics()));
    }
  }

  private List<Diagnostic> placed(List<Diagnostic> diagnostics) {
    return placed(diagnostics, 0);
  }

  private List<Diagnostic> placed(List<Diagnostic> diagnostics, int added) {
    return diagnostics.stream().map(d -> placed(d, d.line() - added)).toList();
  }

  private Diagnostic placed(Diagnostic d, int line) {
    if (line < 1) {
      return moved(d, "the inferred declaration", d.line());
    }
    return line <= fileLines ? moved(d, name, line) : moved(d, INLINE, (int) (line - fileLines));
  }

  private static Diagnostic moved(Diagnostic d, String file, int line) {
    return new Diagnostic(
        d.severity(), file, line, d.column(), d.length(), d.message(), d.sourceLine());
  }
}
