package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.Millrace;
import io.millrace.api.Bindings;
import io.millrace.api.Endpoint;
import io.millrace.api.Engine;
import io.millrace.api.Program;
import io.millrace.api.StateChange;
import io.millrace.runtime.engine.LocalEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code check} that ask what a run would do to saved state. */
final class Forecast {
  @Option(
      names = "--state",
      paramLabel = "DIR",
      description = "Says which of the state in this folder the file would keep.")
  private @Nullable Path folder;

  @Option(names = "--input", paramLabel = "NAME=PATH", description = "With --state: as for run.")
  private List<String> inputs = List.of();

  @Option(names = "--param", paramLabel = "NAME=VALUE", description = "With --state: as for run.")
  private List<String> parameters = List.of();

  @Option(names = "--reset", paramLabel = "NAME", description = "With --state: as for run.")
  private List<String> resets = List.of();

  /** Whether there is a folder to look at. */
  boolean isWanted(List<Path> files) {
    if (folder == null && !(inputs.isEmpty() && parameters.isEmpty() && resets.isEmpty())) {
      throw new UsageException("--input, --param and --reset need --state DIR");
    } else if (folder != null && files.size() > 1) {
      throw new UsageException("--state holds the state of one file");
    }
    return folder != null;
  }

  /** Throws CompileException if the file is wrong. A run may be using the folder meanwhile. */
  Program compile(Path file) throws IOException {
    if (Script.isJar(file)) {
      return Millrace.load(file);
    }
    Script script = Script.of(file, null);
    return script.compileAfter(
        new Undeclared(script, Wiring.pairs("--input", inputs)).declarations());
  }

  List<StateChange> of(Program program) {
    Bindings bindings = new Bindings();
    Wiring.pairs("--param", parameters).forEach(bindings::parameter);
    Wiring.pairs("--input", inputs)
        .forEach((name, path) -> bindings.input(name, Endpoint.file(path)));
    resets.forEach(bindings::reset);
    try (Engine engine = LocalEngine.looking(requireNonNull(folder), Cql::warn)) {
      return engine.preview(program, bindings);
    }
  }
}
