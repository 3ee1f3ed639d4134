package io.millrace.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Millrace;
import io.millrace.api.Bindings;
import io.millrace.api.Ending;
import io.millrace.api.Endpoint;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each {@code NAME.cql}, and compares its results with {@code expected/NAME.jsonl}. */
class ExamplesTest {
  @TempDir Path directory;

  static Stream<String> examples() {
    return Stream.of(new File(".").list()).filter(name -> name.endsWith(".cql")).sorted();
  }

  @ParameterizedTest
  @MethodSource("examples")
  void givesItsExpectedResults(String name) throws IOException {
    Program program = Millrace.compile(Files.readString(Path.of(name)), name, Path.of(""));
    Path results = directory.resolve("results.jsonl");
    Bindings bindings = new Bindings().defaultOutput(Endpoint.file(results.toString()));
    List<String> warnings = new ArrayList<>();

    try (Engine engine = Millrace.newEngine(new EngineOptions().onWarning(warnings::add))) {
      assertThat(engine.deploy(program, bindings).run(Ending.AT_LAST_ROW).rejected()).isZero();
    }

    assertThat(program.warnings()).isEmpty();
    assertThat(warnings).isEmpty();
    assertThat(results)
        .hasSameTextualContentAs(Path.of("expected", name.replace(".cql", ".jsonl")));
  }
}
