package io.millrace.cli;

import io.millrace.api.CompileException;
import io.millrace.api.Diagnostic;
import io.millrace.api.Program;
import io.millrace.api.StateChange;
import io.millrace.runtime.text.Printable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

@Command(name = "check", description = "Reports every error and warning, and runs nothing.")
final class CheckCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON
  }

  @Parameters(arity = "1..*", paramLabel = "FILE.cql", description = "The files to check.")
  private List<Path> files = List.of();

  @Option(names = "--format", paramLabel = "text|json", description = "The default is text.")
  private Format format = Format.TEXT;

  @Mixin private Forecast forecast = new Forecast();

  @Mixin private ClassPath classPath = new ClassPath();

  @Override
  public Integer call() throws Exception {
    return classPath.around(this::check);
  }

  private int check() throws IOException {
    if (!forecast.isWanted(files)) {
      return report(files.stream().flatMap(CheckCommand::diagnostics).toList(), List.of());
    }
    try {
      Program program = forecast.compile(files.get(0));
      return report(program.warnings(), forecast.of(program));
    } catch (CompileException e) {
      return report(e.diagnostics(), List.of());
    }
  }

  /** State that is refused counts as an error. */
  private int report(List<Diagnostic> found, List<StateChange> changes) {
    long warnings = found.stream().filter(d -> d.severity() != Diagnostic.Severity.ERROR).count();
    long errors =
        found.size()
            - warnings
            + changes.stream().filter(change -> change.kind() == StateChange.Kind.REFUSED).count();
    if (format == Format.JSON) {
      printJson(found, changes);
    } else {
      found.forEach(System.out::println);
      changes.forEach(change ->
          System.out.println(
              Printable.escape(
                  change
                      + (change.kind() == StateChange.Kind.REFUSED
                          ? "; to give it up, add --reset " + change.name()
                          : ""))));
      System.err.println(Counts.of(errors, "error") + ", " + Counts.of(warnings, "warning"));
    }
    return errors == 0 ? ExitStatus.DONE : ExitStatus.WRONG;
  }

  private static Stream<Diagnostic> diagnostics(Path file) {
    return Script.of(file, null).diagnostics().stream();
  }

  private static void printJson(List<Diagnostic> diagnostics, List<StateChange> changes) {
    JsonGenerator json =
        new JsonFactory().createGenerator(ObjectWriteContext.empty(), (OutputStream) System.out);
    json.writeStartArray();
    for (Diagnostic diagnostic : diagnostics) {
      json.writeStartObject();
      json.writeStringProperty("severity", diagnostic.severity().name().toLowerCase(Locale.ROOT));
      json.writeStringProperty("file", diagnostic.source());
      json.writeNumberProperty("line", diagnostic.line());
      json.writeNumberProperty("column", diagnostic.column());
      json.writeNumberProperty("length", diagnostic.length());
      json.writeStringProperty("message", diagnostic.message());
      json.writeEndObject();
    }
    for (StateChange change : changes) {
      json.writeStartObject();
      json.writeStringProperty(
          "severity", change.kind() == StateChange.Kind.REFUSED ? "error" : "note");
      json.writeStringProperty("name", change.name());
      json.writeStringProperty("state", change.kind().name().toLowerCase(Locale.ROOT));
      json.writeStringProperty("message", change.toString());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeRaw('\n');
    json.flush();
  }
}
