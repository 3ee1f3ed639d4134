package io.millrace.server.application;

import io.millrace.api.Bindings;
import io.millrace.api.Program.QueryInfo;
import io.millrace.compiler.CqlCompiler;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.Compiler;
import io.millrace.runtime.program.Declaration;
import io.millrace.runtime.program.StreamDefinition;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * A definition, compiled against those of the other applications.
 *
 * @param uses has the streams and declarations that it takes from them
 */
public record Unit(Definition definition, CompiledProgram program, Compiler.Request uses) {
  static Unit compile(Definition definition, List<Unit> others) {
    Compiler.Request uses =
        CqlCompiler.narrow(
            definition.request(
                others.stream()
                    .flatMap(Unit::streams)
                    .map(StreamDefinition::withoutEndpoint)
                    .distinct()
                    .toList(),
                others.stream().flatMap(Unit::declarations).toList()));
    return new Unit(definition, new CqlCompiler().compile(uses), uses);
  }

  /** The operator names parameters for all files at once, so each takes its own. */
  Bindings bindings(Collection<String> resets) {
    Bindings bindings = new Bindings().readAllInputs();
    definition
        .parameters()
        .forEach((name, value) -> {
          if (!definition.isTrusted() || program.parameters().contains(name)) {
            bindings.parameter(name, value);
          }
        });
    resets.forEach(bindings::reset);
    return bindings;
  }

  /** Those of the names that are its streams or its queries. */
  List<String> own(Collection<String> names) {
    return Stream.concat(
            streams().map(StreamDefinition::name), program.queries().stream().map(QueryInfo::name))
        .filter(name -> names.stream().anyMatch(name::equalsIgnoreCase))
        .toList();
  }

  String name() {
    return definition.name();
  }

  /** Those that it declares itself. */
  public Stream<StreamDefinition> streams() {
    return program.manifest().inputs().stream().filter(each -> !uses.streams().contains(each));
  }

  /** Its views, queries and functions. */
  Stream<Declaration> declarations() {
    return program.manifest().declarations().stream();
  }
}
