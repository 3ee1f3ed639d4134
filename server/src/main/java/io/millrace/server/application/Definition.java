package io.millrace.server.application;

import io.millrace.connector.file.FileFaults;
import io.millrace.runtime.program.Compiler;
import io.millrace.runtime.program.Declaration;
import io.millrace.runtime.program.StreamDefinition;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * An application as it was given, which is all that is needed to compile it again.
 *
 * @param directory what the paths in its text are relative to
 * @param isTrusted whether the operator gave it, so that it needs no permissions
 * @param firstNumber the number in the name of its first bare query
 */
public record Definition(
    String name,
    String text,
    Map<String, String> parameters,
    String directory,
    boolean isTrusted,
    int firstNumber) {
  Definition numberedFrom(int number) {
    return new Definition(name, text, parameters, directory, isTrusted, number);
  }

  public Compiler.Request request(List<StreamDefinition> streams, List<Declaration> declarations) {
    String source = isTrusted ? FileFaults.name(Path.of(directory, name + ".cql")) : name;
    return new Compiler.Request(
        text, source, Path.of(directory), streams, declarations, firstNumber);
  }
}
