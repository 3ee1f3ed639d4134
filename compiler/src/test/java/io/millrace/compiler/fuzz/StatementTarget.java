package io.millrace.compiler.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.Millrace;
import io.millrace.api.Bindings;
import io.millrace.api.CompileException;
import io.millrace.api.DeploymentException;
import io.millrace.api.Endpoint;
import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Program;
import io.millrace.runtime.value.ValueException;
import java.util.stream.Stream;

/** Any text is refused with a diagnostic, or compiles to classes that the JVM accepts. */
public final class StatementTarget {
  private static final String DECLARATIONS =
      """
      ;CREATE STREAM s (ts TIMESTAMP, k VARCHAR, v INT, d DOUBLE, m DECIMAL(9,2), a ARRAY<INT>) TIME BY ts;
      CREATE RELATION t (ts TIMESTAMP, k VARCHAR PRIMARY KEY, v INT) TIME BY ts;
      """;

  private StatementTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    try (Engine engine = Millrace.newEngine(new EngineOptions().threadConfined())) {
      Program program = Millrace.compile(new String(input, UTF_8) + "\n" + DECLARATIONS);
      Bindings bindings = new Bindings();
      program.streams().forEach(stream -> bindings.input(stream.name(), Endpoint.NONE));
      program.queries().forEach(query -> bindings.output(query.name(), Endpoint.NONE));
      program.parameters().forEach(name -> bindings.parameter(name, "1"));
      engine.deploy(program, bindings);
    } catch (CompileException e) {
      if (e.diagnostics().isEmpty()) {
        throw e;
      }
    } catch (DeploymentException e) {
      if (!Stream.of(e.getSuppressed()).allMatch(ValueException.class::isInstance)) {
        throw e;
      }
    }
  }
}
