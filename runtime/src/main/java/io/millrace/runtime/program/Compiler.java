package io.millrace.runtime.program;

import io.millrace.api.DeploymentException;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;

/** The compiler, as the runtime finds it when it is on the class path. */
public interface Compiler {
  /**
   * Text to compile.
   *
   * @param directory what relative addresses are relative to
   * @param streams those that exist already
   * @param declarations those that exist already
   * @param firstNumber the number in the name of the first bare query
   */
  record Request(
      String text,
      String sourceName,
      Path directory,
      List<StreamDefinition> streams,
      List<Declaration> declarations,
      int firstNumber) {

    /** Text that stands alone. */
    public static Request of(String text, String sourceName, Path directory) {
      return new Request(text, sourceName, directory, List.of(), List.of(), 1);
    }
  }

  /** What messages call text that has no file. */
  String NO_FILE = "<query>";

  /** Throws {@link io.millrace.api.CompileException} if the text is wrong. */
  CompiledProgram compile(Request request);

  static Compiler find() {
    return ServiceLoader.load(Compiler.class, Compiler.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () -> new DeploymentException("compiling needs millrace-compiler on the class path"));
  }
}
