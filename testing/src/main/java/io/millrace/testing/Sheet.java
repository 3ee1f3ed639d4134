package io.millrace.testing;

import static java.util.stream.Collectors.joining;

import io.millrace.api.Bindings;
import io.millrace.api.Diagnostic;
import io.millrace.connector.file.FileFaults;
import io.millrace.connector.file.ScriptFile;
import io.millrace.runtime.program.Compiler;
import io.millrace.runtime.text.Printable;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The lines of one case, sorted by what they do. */
final class Sheet {
  final Bindings parameters = new Bindings();
  final List<Step> steps = new ArrayList<>();

  /** The {@code <} lines before any step. */
  final List<Line> expectedFirst = new ArrayList<>();

  /** The {@code !} lines. */
  final List<Line> problems = new ArrayList<>();

  private final List<Line> statements = new ArrayList<>();

  /** Those of the included files. */
  private final Set<Path> directories = new LinkedHashSet<>();

  private final Path directory;

  private Sheet(Path directory) {
    this.directory = directory;
  }

  static Sheet of(Line heading, List<Line> lines, Path directory) {
    Sheet sheet = new Sheet(directory);
    lines.forEach(sheet::add);
    if (lines.stream().noneMatch(line -> line.has("<") || line.has("!"))) {
      throw heading.mistake("this case expects nothing; add a < or ! line, or `< nothing`");
    }
    List<Step> runs = sheet.steps.stream().filter(step -> step.kind() == Step.Kind.RUN).toList();
    if (runs.size() > 1) {
      throw runs.get(1).line().mistake("a case reads its files once; remove this RUN");
    } else if (runs.size() == 1 && sheet.directories.size() > 1) {
      throw runs.get(0).line().mistake("RUN needs the included files to be in one directory");
    }
    return sheet;
  }

  private void add(Line line) {
    if (line.has("<")) {
      (steps.isEmpty() ? expectedFirst : steps.getLast().expected()).add(line);
    } else if (line.has("!")) {
      problems.add(Problems.checked(line));
    } else if (line.has(">")) {
      Step step = Step.of(line);
      switch (step.kind()) {
        case INCLUDE -> include(line, line.read(() -> Values.parseText(step.value())));
        case PARAMETER -> parameters.parameter(step.name(), step.value());
        default -> steps.add(step);
      }
    } else {
      statements.add(line);
    }
  }

  private void include(Line line, String path) {
    try {
      Path file = directory.resolve(path);
      statements.add(line.with(";"));
      statements.addAll(Line.split(FileFaults.name(file), ScriptFile.read(file)));
      statements.add(line.with(";"));
      directories.add(file.toAbsolutePath().normalize().resolveSibling(""));
    } catch (IOException | InvalidPathException e) {
      throw line.mistake(Printable.escape(String.valueOf(e.getMessage())));
    }
  }

  Compiler.Request request() {
    return Compiler.Request.of(
        statements.stream().map(Line::text).collect(joining("\n")),
        Compiler.NO_FILE,
        directories.stream().findFirst().orElse(directory));
  }

  /** Moves a diagnostic from the text of the request to the file that has its line. */
  Diagnostic placed(Diagnostic found) {
    Line line = statements.get(found.line() - 1);
    return new Diagnostic(
        found.severity(),
        line.source(),
        line.number(),
        found.column(),
        found.length(),
        found.message(),
        found.sourceLine());
  }
}
