package io.millrace.testing;

import static java.util.Objects.requireNonNull;

import io.millrace.api.CompileException;
import io.millrace.connector.file.FileFaults;
import io.millrace.connector.file.ScriptFile;
import io.millrace.runtime.program.Compiler;
import io.millrace.runtime.text.Printable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One case of a {@code .cqltest} script. With JUnit 5:
 *
 * <pre>{@code
 * @TestFactory
 * Stream<DynamicTest> queries() throws IOException {
 *   return ScriptCase.read(Path.of("src/test/cql")).stream()
 *       .map(test -> dynamicTest(test.toString(), test::run));
 * }
 * }</pre>
 */
public final class ScriptCase {
  private static final String EXTENSION = ".cqltest";

  private final Line heading;
  private final String title;
  private final Sheet sheet;

  ScriptCase(Line heading, String title, Sheet sheet) {
    this.heading = heading;
    this.title = title;
    this.sheet = sheet;
  }

  /**
   * The cases of a script, or of every script in and below a directory.
   *
   * @throws io.millrace.api.CompileException if a script is malformed
   * @throws IOException if a script cannot be read, or there is none
   */
  public static List<ScriptCase> read(Path path) throws IOException {
    List<ScriptCase> cases = new ArrayList<>();
    for (Path file : Files.isDirectory(path) ? scriptsIn(path) : List.of(path)) {
      String text = ScriptFile.read(file);
      if (!file.toString().endsWith(EXTENSION)) {
        throw new IOException(
            FileFaults.name(file) + " is no " + EXTENSION + " script; write one that INCLUDEs it");
      }
      cases.addAll(parse(text, FileFaults.name(file), file.resolveSibling("")));
    }
    return cases;
  }

  private static List<Path> scriptsIn(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory, FileVisitOption.FOLLOW_LINKS)) {
      List<Path> scripts =
          files.filter(file -> file.toString().endsWith(EXTENSION)).sorted().toList();
      if (scripts.isEmpty()) {
        throw new IOException(
            "there is no " + EXTENSION + " file in " + FileFaults.name(directory));
      }
      return scripts;
    } catch (UncheckedIOException e) {
      String name = "all of " + FileFaults.name(directory);
      throw new IOException(FileFaults.cannot("read", name, requireNonNull(e.getCause())), e);
    }
  }

  /**
   * The cases of a script's text.
   *
   * @param source what messages call it
   * @param directory what its paths are relative to
   * @throws io.millrace.api.CompileException if the script is malformed
   */
  public static List<ScriptCase> parse(String text, String source, Path directory) {
    return ScriptReader.cases(source, text, directory);
  }

  /** The name of its script. */
  public String source() {
    return heading.source();
  }

  /** The line of its title, from 1. */
  public int line() {
    return heading.number();
  }

  /** Its title, followed by its row of each table that it uses. */
  public String title() {
    return title;
  }

  /**
   * Runs the case on an engine of its own.
   *
   * @throws AssertionError if it fails, with the place and the difference
   */
  public void run() {
    run(Compiler.find());
  }

  /** As {@link #run()}, for the tests of a compiler. */
  public void run(Compiler compiler) {
    run(compiler, 1);
  }

  /** The same, on an engine of that parallelism. */
  public void run(Compiler compiler, int parallelism) {
    try {
      new Run(sheet, heading).check(compiler, parallelism);
    } catch (CompileException | Mismatch e) {
      throw new AssertionError(this + "\n" + e.getMessage());
    }
  }

  /** Its place and its title. */
  @Override
  public String toString() {
    return heading.place() + ": " + Printable.escape(title);
  }
}
