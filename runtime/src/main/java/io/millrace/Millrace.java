package io.millrace;

import io.millrace.api.Engine;
import io.millrace.api.EngineOptions;
import io.millrace.api.Program;
import io.millrace.runtime.engine.LocalEngine;
import io.millrace.runtime.program.Compiler;
import io.millrace.runtime.program.ProgramJar;
import java.io.IOException;
import java.nio.file.Path;

/** Where to begin. Compiling needs millrace-compiler on the class path; running a jar does not. */
public final class Millrace {
  private Millrace() {}

  /** An engine that is safe to call from many threads. */
  public static Engine newEngine() {
    return newEngine(new EngineOptions());
  }

  /** An engine that is set up as the options say. */
  public static Engine newEngine(EngineOptions options) {
    return new LocalEngine(options);
  }

  /**
   * Compiles statements that declare all that they read.
   *
   * @throws io.millrace.api.CompileException if the text is wrong
   */
  public static Program compile(String text) {
    return compile(text, Compiler.NO_FILE, Path.of(""));
  }

  /**
   * Compiles the text of a file.
   *
   * @param sourceName what messages call it
   * @param directory what its relative addresses are relative to
   */
  public static Program compile(String text, String sourceName, Path directory) {
    return Compiler.find().compile(Compiler.Request.of(text, sourceName, directory));
  }

  /** Reads what {@link Program#writeJar} wrote. A jar is code: load only those that you trust. */
  public static Program load(Path jar) throws IOException {
    return ProgramJar.read(jar);
  }
}
