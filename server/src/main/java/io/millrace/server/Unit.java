package io.millrace.server;

import io.millrace.compiler.CqlCompiler;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.Compiler;
import io.millrace.runtime.program.Declaration;
import io.millrace.runtime.program.StreamDefinition;
import java.util.List;
import java.util.stream.Stream;

/**
 * A definition, compiled against those of the other applications.
 *
 * @param uses has the streams and declarations that it takes from them
 */
record Unit(Definition definition, CompiledProgram program, Compiler.Request uses) {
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

  String name() {
    return definition.name();
  }

  /** Those that it declares itself. */
  Stream<StreamDefinition> streams() {
    return program.manifest().inputs().stream().filter(each -> !uses.streams().contains(each));
  }

  /** Its views, queries and functions. */
  Stream<Declaration> declarations() {
    return program.manifest().declarations().stream();
  }
}
