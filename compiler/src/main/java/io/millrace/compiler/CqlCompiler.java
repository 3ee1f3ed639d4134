package io.millrace.compiler;

import io.millrace.compiler.bind.BoundProgram;
import io.millrace.compiler.bind.Outline;
import io.millrace.runtime.program.CompiledProgram;
import io.millrace.runtime.program.Compiler;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Compiles CQL text to bytecode. The runtime finds it as a service. */
public final class CqlCompiler implements Compiler {
  private final boolean rewrites;

  public CqlCompiler() {
    this(true);
  }

  private CqlCompiler(boolean rewrites) {
    this.rewrites = rewrites;
  }

  /** Translates plainly, which gives the same results more slowly. */
  public static CqlCompiler withoutRewrites() {
    return new CqlCompiler(false);
  }

  /** Takes any text, however wrong. */
  public static Outline outline(String text) {
    return Compilation.onDeepStack(() -> Outline.of(text));
  }

  /** The request, with only those streams and declarations of the engine that its text uses. */
  public static Request narrow(Request request) {
    return Compilation.onDeepStack(() -> BoundProgram.of(request).narrowed());
  }

  public CompiledProgram compile(String text) {
    return compile(Request.of(text, NO_FILE, Path.of("")));
  }

  @Override
  public CompiledProgram compile(Request request) {
    return Compilation.run(
        request,
        rewrites,
        compilation -> {
          Map<String, byte[]> classes = new HashMap<>();
          compilation.queries.forEach(query -> classes.putAll(query.generated().classes()));
          return new CompiledProgram(
              compilation.manifest(),
              classes,
              PieceCompilation.later(compilation),
              request.directory());
        });
  }
}
